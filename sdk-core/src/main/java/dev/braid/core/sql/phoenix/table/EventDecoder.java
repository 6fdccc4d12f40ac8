package dev.braid.core.sql.phoenix.table;

import dev.braid.core.BraidException;
import dev.braid.core.Operation;
import dev.braid.core.Origin;
import dev.braid.core.bytes.ByteSink;
import dev.braid.core.event.EventBody;
import dev.braid.core.event.EventShape;
import dev.braid.core.event.PackedEvent;
import dev.braid.core.jdbc.Sql;
import dev.braid.core.lineage.Partition;
import dev.braid.core.schema.Cells;
import dev.braid.core.schema.Column;
import dev.braid.core.type.DataType;
import dev.braid.core.type.ImageDialect;
import dev.braid.core.type.SqlType;
import java.nio.ByteBuffer;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.TokenStreamFactory;
import tools.jackson.core.json.JsonFactory;

/** Packs the key columns and the "CDC JSON" of a row of Phoenix into an event. Not thread-safe. */
public final class EventDecoder {
  /** A row's size is for the database to limit. */
  private static final JsonFactory JSON =
      JsonFactory.builder()
          .disable(TokenStreamFactory.Feature.INTERN_PROPERTY_NAMES)
          .streamReadConstraints(
              StreamReadConstraints.builder().maxStringLength(Integer.MAX_VALUE).build())
          .build();

  /** Just under a megabyte, which is the least region of G1. */
  private static final int LARGEST_BLOCK = 1_000 * 1_024;

  private final EventShape shape;
  private final ImageDialect dialect;
  private final List<Column> columns;
  private final Map<String, Integer> places = new HashMap<>();
  private final Image pre;
  private final Image post;
  private final Image change;
  private final ByteSink before = new ByteSink(512);
  private final ByteSink body = new ByteSink(1024);
  private String eventType = "";

  /** Where bodies are kept. A collector moves a few large arrays more cheaply than many small. */
  private ByteBuffer block = ByteBuffer.allocate(0);

  public EventDecoder(EventShape shape, ImageDialect dialect) {
    this.shape = shape;
    this.dialect = dialect;
    this.columns = shape.schema().columns();
    for (int i = 0; i < columns.size(); i++) {
      places.put(columns.get(i).label(), i);
    }
    pre = new Image(columns.size());
    post = new Image(columns.size());
    change = new Image(columns.size());
  }

  /** The columns for a SELECT list. */
  public static String select(List<Column> columns) {
    return columns.stream().map(Column::sql).collect(Collectors.joining(", "));
  }

  /** Reads these columns from the current row, where they start at an index. */
  public static List<@Nullable Object> values(List<Column> columns, ResultSet row, int first)
      throws SQLException {
    List<@Nullable Object> values = new ArrayList<>(columns.size());
    for (Column column : columns) {
      values.add(column.type().coerce(value(column.type(), row, first++)));
    }
    return values;
  }

  private static @Nullable Object value(DataType type, ResultSet row, int index)
      throws SQLException {
    Class<?> form = type.javaClass();
    if (form == Instant.class) {
      return row.getTimestamp(index, Sql.utc());
    } else if (form == byte[].class) {
      return row.getBytes(index);
    } else if (form == String.class) {
      return row.getString(index);
    } else if (type.array()) {
      java.sql.Array array = row.getArray(index);
      return array == null ? null : array.getArray();
    }
    return row.getObject(index);
  }

  /**
   * Takes in an event's JSON. Columns that the schema lacks are passed over: Phoenix keeps dropped
   * ones in the image of an expired row.
   *
   * @return what happened, as far as the JSON tells if it was asked for with PRE
   */
  private Operation parse(String json) {
    pre.clear();
    post.clear();
    change.clear();
    eventType = "";
    try (JsonParser in = JSON.createParser(ObjectReadContext.empty(), json)) {
      in.nextToken();
      for (String field; (field = in.nextName()) != null; ) {
        in.nextToken();
        switch (field) {
          case "event_type" -> eventType = in.getString();
          case "pre_image" -> read(in, pre);
          case "post_image" -> read(in, post);
          case "change_image" -> read(in, change);
          default -> in.skipChildren();
        }
      }
    } catch (JacksonException e) {
      throw unreadable("its \"CDC JSON\" is not JSON");
    }
    return switch (eventType) {
      case "upsert" -> pre.written.isEmpty() ? Operation.INSERT : Operation.UPDATE;
      case "delete" -> Operation.DELETE;
      case "ttl_delete" -> Operation.TTL_DELETE;
      default -> throw unreadable("its event_type is not upsert, delete or ttl_delete");
    };
  }

  private void read(JsonParser in, Image image) {
    image.given = true;
    for (String label; (label = in.nextName()) != null; ) {
      JsonToken token = in.nextToken();
      Integer place = places.get(label);
      if (place != null) {
        image.written.set(place);
        image.texts[place] = token == JsonToken.VALUE_NULL ? null : in.getString();
      }
      in.skipChildren();
    }
  }

  /** An event. With no post image, the row after it is the change over the pre image. */
  public PackedEvent pack(
      String json, List<@Nullable Object> key, String partition, long timestamp) {
    Operation operation = parse(json);
    before.truncate(0);
    if (operation != Operation.INSERT) {
      cells(key, pre, pre, before);
    }
    body.truncate(0);
    EventBody.begin(operation, Origin.WRITE, change.written, columns.size(), before.size(), body);
    body.put(before.array(), 0, before.size());
    if (operation == Operation.INSERT || operation == Operation.UPDATE) {
      cells(key, post.given ? post : change, post.given ? post : pre, body);
    }
    return keep(partition, timestamp);
  }

  /** A row of the table, with a value for each column, as an event of a snapshot. */
  PackedEvent packRow(List<@Nullable Object> values, long timestamp) {
    BitSet written = new BitSet();
    for (int i = 0; i < columns.size(); i++) {
      written.set(i, values.get(i) != null);
    }
    body.truncate(0);
    EventBody.begin(Operation.INSERT, Origin.SNAPSHOT, written, columns.size(), 0, body);
    for (int i = 0; i < columns.size(); i++) {
      Cells.write(columns.get(i).type(), values.get(i), body);
    }
    return keep(Partition.SNAPSHOT, timestamp);
  }

  private PackedEvent keep(String partition, long timestamp) {
    if (block.remaining() < body.size()) {
      block =
          ByteBuffer.allocate(Math.max(body.size(), Math.min(2 * block.capacity(), LARGEST_BLOCK)));
    }
    int offset = block.position();
    block.put(body.array(), 0, body.size());
    return new PackedEvent(shape, partition, timestamp, 0, block.array(), offset, body.size());
  }

  private void cells(List<@Nullable Object> key, Image top, Image bottom, ByteSink out) {
    for (int i = 0; i < columns.size(); i++) {
      Column column = columns.get(i);
      Image image = top.written.get(i) ? top : bottom;
      if (column.isKey()) {
        Cells.write(column.type(), key.get(column.keyPosition()), out);
      } else if (image.written.get(i)) {
        String text = image.texts[i];
        Cells.write(column.type(), text == null ? null : value(column, text), out);
      } else {
        out.put(Cells.ABSENT);
      }
    }
  }

  private @Nullable Object value(Column column, String text) {
    // Phoenix shows this type with its zero bytes escaped, except in the image of an expired row.
    boolean plain =
        column.type().base() == SqlType.VARBINARY_ENCODED && eventType.equals("ttl_delete");
    try {
      return column.type().parseImage(text, plain ? ImageDialect.PLAIN : dialect);
    } catch (IllegalArgumentException | DateTimeException e) {
      throw unreadable("the value of " + column.label() + " is not a " + column.type());
    }
  }

  /** Has no cause, since a parser's message quotes the row. */
  private BraidException unreadable(String why) {
    return new BraidException(
        "A change of "
            + shape.schema().table()
            + " cannot be read: "
            + why
            + ". Nothing was skipped. To go on without it, start after it.");
  }

  /** The text of each column that an image names. */
  private static final class Image {
    final @Nullable String[] texts;
    final BitSet written = new BitSet();
    boolean given;

    Image(int columns) {
      texts = new String[columns];
    }

    void clear() {
      written.clear();
      given = false;
    }
  }
}
