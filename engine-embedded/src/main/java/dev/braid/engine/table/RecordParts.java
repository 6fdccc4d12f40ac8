package dev.braid.engine.table;

import com.google.common.collect.ImmutableMap;
import dev.braid.core.bytes.ByteCursor;
import dev.braid.core.bytes.ByteSink;
import dev.braid.core.schema.Column;
import dev.braid.core.schema.TableName;
import dev.braid.core.type.DataType;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** The parts that the stored records of tables, streams and views have in common. */
public final class RecordParts {
  private RecordParts() {}

  public static void putColumn(Column column, ByteSink out) {
    out.putVarint(column.id());
    out.putText(column.family());
    out.putText(column.name());
    out.putText(column.type().toString());
    out.putVarint(column.keyPosition() + 1L);
    out.put(column.descending() ? 1 : 0);
  }

  public static Column column(ByteCursor in) {
    return new Column(
        in.count(),
        in.text(),
        in.text(),
        DataType.parse(in.text()),
        in.count() - 1,
        in.unsignedByte() == 1);
  }

  public static void putName(TableName name, ByteSink out) {
    out.putText(name.schema());
    out.putText(name.name());
  }

  public static TableName name(ByteCursor in) {
    return new TableName(in.text(), in.text());
  }

  public static void putProperties(Map<String, String> properties, ByteSink out) {
    putList(
        properties.entrySet(),
        out,
        property -> {
          out.putText(property.getKey());
          out.putText(property.getValue());
        });
  }

  public static Map<String, String> properties(ByteCursor in) {
    return ImmutableMap.copyOf(list(in, () -> Map.entry(in.text(), in.text())));
  }

  public static <T> void putList(Collection<T> items, ByteSink out, Consumer<T> put) {
    out.putVarint(items.size());
    items.forEach(put);
  }

  public static <T> List<T> list(ByteCursor in, Supplier<T> item) {
    List<T> items = new ArrayList<>();
    for (int left = in.count(); left > 0; left--) {
      items.add(item.get());
    }
    return items;
  }
}
