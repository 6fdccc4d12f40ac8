package dev.braid.core.event;

import com.google.common.collect.Maps;
import dev.braid.core.ChangeEvent;
import dev.braid.core.Operation;
import dev.braid.core.Origin;
import dev.braid.core.bytes.ByteCursor;
import dev.braid.core.schema.Cells;
import dev.braid.core.schema.TableSchema;
import dev.braid.core.time.Instants;
import java.io.StringWriter;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.SerializableString;
import tools.jackson.core.io.SerializedString;
import tools.jackson.databind.json.JsonMapper;

/**
 * Writes events in the JSON shape that all of Braid's outputs share: {@code lsn, id, table, op,
 * timestamp, event_time, partition, key, before, after}. An event that no write made also has
 * {@code origin}, and a late one has {@code late}.
 *
 * <p>Not thread-safe: it remembers the text that neighbouring events have in common.
 */
public final class EventJson {
  private static final SerializableString LSN = new SerializedString("lsn");
  private static final SerializableString ID = new SerializedString("id");
  private static final SerializableString TABLE = new SerializedString("table");
  private static final SerializableString OP = new SerializedString("op");
  private static final SerializableString TIMESTAMP = new SerializedString("timestamp");
  private static final SerializableString EVENT_TIME = new SerializedString("event_time");
  private static final SerializableString PARTITION = new SerializedString("partition");
  private static final SerializableString KEY = new SerializedString("key");
  private static final SerializableString BEFORE = new SerializedString("before");
  private static final SerializableString AFTER = new SerializedString("after");

  private static final SerializableString NOTHING = new SerializedString("");
  private static final Map<Operation, SerializableString> OPERATIONS =
      Maps.immutableEnumMap(
          Maps.toMap(EnumSet.allOf(Operation.class), op -> new SerializedString(op.name())));

  private final JsonGenerator out;
  private @Nullable TableSchema schema;
  private SerializableString[] labels = {};
  private long version = -1;
  private SerializableString table = NOTHING;
  private SerializableString timestamp = NOTHING;
  private SerializableString eventTime = NOTHING;
  private SerializableString partition = NOTHING;

  public EventJson(JsonGenerator out) {
    this.out = out;
  }

  /** Writes one object, for an event that a source gave. */
  public void write(ChangeEvent event) {
    remember(event);
    out.writeStartObject();
    out.writeName(LSN).writeNumber(event.lsn());
    out.writeName(ID).writeString(event.id());
    out.writeName(TABLE).writeString(table);
    out.writeName(OP).writeString(OPERATIONS.get(event.operation()));
    out.writeName(TIMESTAMP).writeString(timestamp);
    out.writeName(EVENT_TIME).writeString(eventTime);
    out.writeName(PARTITION).writeString(partition);
    PackedEvent packed = (PackedEvent) event;
    out.writeName(KEY);
    writeKey(packed);
    out.writeName(BEFORE);
    writeImage(packed.shape().pre ? packed.beforeCells() : null, packed.shape());
    out.writeName(AFTER);
    writeImage(packed.shape().post ? packed.afterCells() : null, packed.shape());
    if (event.origin() != Origin.WRITE) {
      out.writeStringProperty("origin", event.origin().name());
    }
    if (event.isLate()) {
      out.writeBooleanProperty("late", true);
    }
    out.writeEndObject();
  }

  /** The JSON of an event's key, and of its rows before and after, with null for no row. */
  public static List<@Nullable String> images(PackedEvent event) {
    return Arrays.asList(
        text(event, json -> json.writeKey(event)),
        event.beforeCells() == null
            ? null
            : text(event, json -> json.writeImage(event.beforeCells(), event.shape())),
        event.afterCells() == null
            ? null
            : text(event, json -> json.writeImage(event.afterCells(), event.shape())));
  }

  private static String text(PackedEvent event, Consumer<EventJson> part) {
    StringWriter text = new StringWriter();
    try (JsonGenerator out = JsonMapper.shared().createGenerator(text)) {
      EventJson json = new EventJson(out);
      json.remember(event);
      part.accept(json);
    }
    return text.toString();
  }

  private void rememberSchema(ChangeEvent event) {
    if (!Objects.equals(event.schema(), schema)) {
      schema = event.schema();
      table = new SerializedString(event.table());
      labels =
          schema.columns().stream()
              .map(column -> new SerializedString(column.label()))
              .toArray(SerializableString[]::new);
    }
  }

  /** Writes an object with just the event's {@code table} and {@code key}. */
  public void writeRowName(PackedEvent event) {
    rememberSchema(event);
    out.writeStartObject().writeName(TABLE).writeString(table).writeName(KEY);
    writeKey(event);
    out.writeEndObject();
  }

  private void remember(ChangeEvent event) {
    rememberSchema(event);
    if (event.version() != version) {
      version = event.version();
      timestamp = new SerializedString(event.timestamp().toString());
      eventTime = new SerializedString(Instants.format(event.timestamp().toInstant()));
    }
    if (!partition.getValue().equals(event.partitionId())) {
      partition = new SerializedString(event.partitionId());
    }
  }

  /** Writes the row that some of an event's cells hold, or null, whatever the scopes. */
  public void writeRow(PackedEvent event, @Nullable ByteCursor cells) {
    rememberSchema(event);
    writeImage(cells, event.shape());
  }

  private void writeKey(PackedEvent event) {
    out.writeStartObject();
    int[] cells = event.shape().keyCells;
    for (int part = 0; part < cells.length; part++) {
      Cells.writeJson(
          event.shape().types[cells[part]],
          event.keyCell(part),
          out.writeName(labels[cells[part]]));
    }
    out.writeEndObject();
  }

  private void writeImage(@Nullable ByteCursor cells, EventShape shape) {
    if (cells == null) {
      out.writeNull();
      return;
    }
    out.writeStartObject();
    for (int cell = 0; cell < labels.length; cell++) {
      if (cells.array()[cells.position()] == Cells.ABSENT) {
        Cells.skip(cells);
      } else {
        Cells.writeJson(shape.types[cell], cells, out.writeName(labels[cell]));
      }
    }
    out.writeEndObject();
  }
}
