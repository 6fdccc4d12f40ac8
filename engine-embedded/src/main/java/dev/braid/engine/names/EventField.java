package dev.braid.engine.names;

import com.google.common.collect.Lists;
import dev.braid.engine.value.Typing;
import java.util.List;

/** The values that a CDC object's rows have, apart from the key. They take the first slots. */
@SuppressWarnings("ImmutableEnumChecker") // A Field is a record of values.
public enum EventField {
  PARTITION(Field.PARTITION_ID),
  COMMIT(Field.function("COMMIT_TIMESTAMP", Typing.BIGINT)),
  LSN(Field.function("LSN", Typing.BIGINT)),
  OPERATION(Field.function("OPERATION", Typing.VARCHAR)),
  ORIGIN(Field.function("ORIGIN", Typing.VARCHAR)),
  SCHEMA_VERSION(Field.function("SCHEMA_VERSION", Typing.INTEGER)),
  PACKED(Field.function("PACKED_EVENT", Typing.VARBINARY)),
  CURSOR(new Field("", "SNAPSHOT_CURSOR", Typing.VARCHAR, true, Field.Role.FUNCTION)),
  TIME(new Field("", Field.ROW_TIMESTAMP.name(), Typing.DATE, false, Field.Role.LISTED_FUNCTION));

  public static final List<EventField> ALL = List.of(values());

  /** The names of the functions that only a CDC object, or in part a table, has. */
  public static final List<String> FUNCTIONS = Lists.transform(ALL, each -> each.field.name());

  /** The slot of the key's first part. The other parts follow it, and then "CDC JSON". */
  public static final int KEY = ALL.size();

  public final Field field;

  EventField(Field field) {
    this.field = field;
  }

  public int slot() {
    return ALL.indexOf(this);
  }
}
