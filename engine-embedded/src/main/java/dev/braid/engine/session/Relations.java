package dev.braid.engine.session;

import dev.braid.core.schema.Column;
import dev.braid.core.schema.TableName;
import dev.braid.engine.access.CdcSource;
import dev.braid.engine.catalog.Catalog;
import dev.braid.engine.catalog.StreamingView;
import dev.braid.engine.names.Field;
import dev.braid.engine.session.Relation.Attribute;
import dev.braid.engine.syntax.ExprText;
import dev.braid.engine.system.SystemTable;
import dev.braid.engine.table.Cdc;
import dev.braid.engine.table.Table;
import dev.braid.engine.value.Typing;
import dev.braid.engine.view.Views;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Lists what a catalog has, for clients. */
final class Relations {
  private Relations() {}

  static List<Relation> of(Catalog catalog, Views views) {
    List<Relation> relations = new ArrayList<>();
    for (Table table : catalog.tables()) {
      relations.add(
          new Relation(
              table.name(), Relation.Kind.TABLE, attributes(table.schema().columns(), table)));
      Cdc cdc = table.cdc();
      if (cdc != null) {
        List<Attribute> attributes =
            new ArrayList<>(attributes(table.schema().keyColumns(), table));
        attributes.add(
            new Attribute(
                new Column(-1, "", CdcSource.JSON_COLUMN, Typing.VARCHAR, -1, false), false, null));
        relations.add(new Relation(cdc.name(), Relation.Kind.CDC, attributes));
      }
    }
    for (StreamingView view : catalog.views()) {
      List<Attribute> attributes = new ArrayList<>();
      for (Field field : views.plan(view).fields()) {
        attributes.add(
            new Attribute(
                new Column(attributes.size(), "", field.name(), field.type(), -1, false),
                field.nullable(),
                null));
      }
      relations.add(new Relation(view.name(), Relation.Kind.VIEW, attributes));
    }
    for (SystemTable table : SystemTable.all()) {
      List<Attribute> attributes =
          table.columns().stream().map(column -> new Attribute(column, true, null)).toList();
      relations.add(new Relation(table.name(), Relation.Kind.SYSTEM_TABLE, attributes));
    }
    relations.sort(
        Comparator.comparing(
            Relation::name,
            Comparator.comparing(TableName::schema).thenComparing(TableName::name)));
    return relations;
  }

  private static List<Attribute> attributes(List<Column> columns, Table table) {
    return columns.stream()
        .map(
            column -> {
              Object value = table.defaultValue(column);
              return new Attribute(
                  column,
                  table.field(column).nullable(),
                  value == null ? null : ExprText.literal(value));
            })
        .toList();
  }
}
