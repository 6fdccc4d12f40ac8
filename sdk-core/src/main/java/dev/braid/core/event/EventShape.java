package dev.braid.core.event;

import dev.braid.core.Scope;
import dev.braid.core.bytes.ByteSink;
import dev.braid.core.schema.Column;
import dev.braid.core.schema.TableSchema;
import dev.braid.core.type.DataType;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * What the events of one schema version share. A source keeps one for each version that it reads.
 */
public final class EventShape {
  final TableSchema schema;
  final boolean pre;
  final boolean post;
  final boolean change;
  final DataType[] types;

  /** For each part of the key, its column's place in a row. */
  final int[] keyCells;

  /** As an event's id takes it in. */
  final byte[] tableName;

  private final Map<Class<?>, RecordBinder> binders = new ConcurrentHashMap<>();
  private @Nullable RecordBinder lastBinder;

  /** Events of this shape show only the images that the scopes name. */
  public EventShape(TableSchema schema, Set<Scope> scopes) {
    this.schema = schema;
    this.pre = scopes.contains(Scope.PRE);
    this.post = scopes.contains(Scope.POST);
    this.change = scopes.contains(Scope.CHANGE);
    this.types = schema.columns().stream().map(Column::type).toArray(DataType[]::new);
    this.keyCells = schema.keyColumns().stream().mapToInt(schema.columns()::indexOf).toArray();
    ByteSink name = new ByteSink(32);
    name.putText(schema.table().toString());
    this.tableName = name.toArray();
  }

  public TableSchema schema() {
    return schema;
  }

  /** The race on {@code lastBinder} is harmless, as a binder's fields are final. */
  RecordBinder binder(Class<?> type) {
    RecordBinder binder = lastBinder;
    if (binder == null || binder.type() != type) {
      binder = binders.computeIfAbsent(type, key -> new RecordBinder(key, schema));
      lastBinder = binder;
    }
    return binder;
  }
}
