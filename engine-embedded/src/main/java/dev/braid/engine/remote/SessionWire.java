package dev.braid.engine.remote;

import static com.google.common.base.Preconditions.checkArgument;

import dev.braid.core.BraidException;
import dev.braid.core.bytes.ByteCursor;
import dev.braid.core.bytes.ByteSink;
import dev.braid.core.schema.Cells;
import dev.braid.core.type.DataType;
import dev.braid.core.type.SqlType;
import dev.braid.core.wire.Wire;
import dev.braid.engine.error.EngineException;
import dev.braid.engine.error.Location;
import dev.braid.engine.session.Relation;
import dev.braid.engine.session.ResultColumn;
import dev.braid.engine.session.Session;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The binary form of what a {@link Session} takes and gives. */
final class SessionWire {
  /** A value starts with its type's place here, counted from {@link #FIRST_TYPE}. */
  private static final List<DataType> TYPES =
      Stream.of(
              SqlType.VARCHAR,
              SqlType.BIGINT,
              SqlType.INTEGER,
              SqlType.DECIMAL,
              SqlType.TIMESTAMP,
              SqlType.BOOLEAN,
              SqlType.DOUBLE,
              SqlType.FLOAT,
              SqlType.SMALLINT,
              SqlType.TINYINT,
              SqlType.VARBINARY)
          .map(DataType::of)
          .toList();

  private static final List<Class<?>> CLASSES =
      TYPES.stream().<Class<?>>map(DataType::javaClass).toList();
  private static final int NULL = 0;
  private static final int LIST = 1;

  /** Text that UTF-8 might alter, as it may hold half of a surrogate pair. */
  private static final int CHARS = 2;

  private static final int FIRST_TYPE = 3;
  private static final int MAX_NESTING = 8;

  private SessionWire() {}

  /** Reads from a server's reply, which may have been damaged on its way. */
  static <T> T read(ByteCursor reply, Function<ByteCursor, T> reader) throws SQLException {
    try {
      return Wire.reply(() -> reader.apply(reply));
    } catch (BraidException e) {
      throw new SQLException(e.getMessage() + " The call may have taken effect.", "08007", e);
    }
  }

  static List<@Nullable DataType> types(ByteCursor in) {
    return Wire.<@Nullable DataType>list(
        () -> Wire.optional(() -> DataType.parse(in.text()), in), in);
  }

  static void putValue(@Nullable Object value, ByteSink out) {
    if (value == null) {
      out.put(NULL);
    } else if (value instanceof String text && hasSurrogate(text)) {
      out.put(CHARS);
      out.putVarint(text.length());
      text.chars().forEach(unit -> out.putFixed(unit, Character.BYTES));
    } else if (value instanceof List<?> items) {
      out.put(LIST);
      Wire.putAll(items, item -> putValue(item, out), out);
    } else {
      int type = CLASSES.indexOf(value.getClass());
      out.put(FIRST_TYPE + type);
      Cells.write(TYPES.get(type), value, out);
    }
  }

  private static boolean hasSurrogate(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (Character.isSurrogate(text.charAt(i))) {
        return true;
      }
    }
    return false;
  }

  static @Nullable Object value(ByteCursor in) {
    return value(in, 0);
  }

  private static @Nullable Object value(ByteCursor in, int depth) {
    int tag = in.unsignedByte();
    checkArgument(depth <= MAX_NESTING, "Arrays are nested more than %s deep.", MAX_NESTING);
    return switch (tag) {
      case NULL -> null;
      case LIST -> Wire.<@Nullable Object>list(() -> value(in, depth + 1), in);
      case CHARS -> {
        StringBuilder text = new StringBuilder();
        for (int left = in.count(); left > 0; left--) {
          text.append((char) in.fixed(Character.BYTES));
        }
        yield text.toString();
      }
      default -> Cells.read(TYPES.get(tag - FIRST_TYPE), in);
    };
  }

  static void putValues(@Nullable Object[] values, ByteSink out) {
    out.putVarint(values.length);
    for (Object value : values) {
      putValue(value, out);
    }
  }

  static @Nullable Object[] values(ByteCursor in) {
    @Nullable Object[] values =
        new Object[Objects.checkIndex(in.count(), in.array().length - in.position() + 1)];
    for (int i = 0; i < values.length; i++) {
      values[i] = value(in);
    }
    return values;
  }

  static void putColumns(List<ResultColumn> columns, ByteSink out) {
    Wire.putAll(
        columns,
        column -> {
          out.putText(column.label());
          out.putText(column.name());
          out.putText(column.type().toString());
          Wire.putFlag(column.nullable(), out);
          Wire.putOptional(column.table(), table -> Wire.putName(table, out), out);
        },
        out);
  }

  static List<ResultColumn> columns(ByteCursor in) {
    return Wire.list(
        () ->
            new ResultColumn(
                in.text(),
                in.text(),
                DataType.parse(in.text()),
                Wire.flag(in),
                Wire.optional(() -> Wire.name(in), in)),
        in);
  }

  static void putRelation(Relation relation, ByteSink out) {
    Wire.putName(relation.name(), out);
    out.putText(relation.kind().name());
    Wire.putAll(
        relation.attributes(),
        attribute -> {
          Wire.putColumn(attribute.column(), out);
          Wire.putFlag(attribute.nullable(), out);
          Wire.putOptional(attribute.defaultValue(), out::putText, out);
        },
        out);
  }

  static List<Relation> relations(ByteCursor in) {
    return Wire.list(() -> relation(in), in);
  }

  private static Relation relation(ByteCursor in) {
    return new Relation(
        Wire.name(in),
        Relation.Kind.valueOf(in.text()),
        Wire.list(
            () ->
                new Relation.Attribute(Wire.column(in), Wire.flag(in), Wire.optional(in::text, in)),
            in));
  }

  static void putFailure(SQLException failure, ByteSink out) {
    EngineException own =
        failure.getCause() instanceof EngineException cause
                && cause.getMessage().equals(failure.getMessage())
            ? cause
            : null;
    out.putText(own == null ? String.valueOf(failure.getMessage()) : own.problem());
    out.putText(String.valueOf(failure.getSQLState()));
    out.putVarint(failure.getErrorCode());
    Wire.putOptional(
        own == null ? null : own.location(),
        place -> {
          out.putVarint(place.line());
          out.putVarint(place.column());
        },
        out);
  }

  static SQLException failure(ByteCursor in) {
    String message = in.text();
    String state = in.text();
    checkArgument(state.length() >= 2, "A SQLSTATE starts with its class.");
    EngineException failure = new EngineException(state, in.count(), message, null);
    Location place = Wire.optional(() -> new Location(in.count(), in.count()), in);
    return (place == null ? failure : failure.at(place)).toSqlException();
  }
}
