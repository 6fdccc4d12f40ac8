package dev.braid.core.event;

import static dev.braid.core.bytes.JsonBuffer.piece;
import static dev.braid.core.bytes.JsonBuffer.string;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import com.google.common.primitives.Bytes;
import dev.braid.core.ChangeEvent;
import dev.braid.core.Operation;
import dev.braid.core.Origin;
import dev.braid.core.bytes.ByteCursor;
import dev.braid.core.bytes.ByteSink;
import dev.braid.core.bytes.JsonBuffer;
import dev.braid.core.schema.Cells;
import dev.braid.core.schema.TableSchema;
import dev.braid.core.time.Instants;
import dev.braid.core.type.DataType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Writes events in the JSON shape that all of Braid's outputs share: {@code lsn, id, table, op,
 * timestamp, event_time, partition, key, before, after}. An event that no write made also has
 * {@code origin}, and a late one has {@code late}.
 *
 * <p>Not thread-safe: it remembers the text that neighbouring events have in common.
 */
public final class EventJson {
  private static final byte[] LSN = piece("{\"lsn\":");
  private static final byte[] ID = piece(",\"id\":\"");
  private static final byte[] BEFORE = piece(",\"before\":");
  private static final byte[] AFTER = piece(",\"after\":");
  private static final byte[] LATE = piece(",\"late\":true");
  private static final byte[] KEY = piece(",\"key\":");
  private static final Map<Operation, byte[]> OPERATIONS = properties("op", Operation.class);
  private static final Map<Origin, byte[]> ORIGINS = properties("origin", Origin.class);

  /** The text that a version of a table gives all of its events. */
  private static final class Names {
    final byte[] table;
    final byte[] rowName;

    /** Each begins with a comma, of which an object's first becomes its brace. */
    final byte[][] labels;

    Names(TableSchema schema) {
      byte[] name = string(schema.table().toString());
      table = Bytes.concat(piece("\",\"table\":"), name);
      rowName = Bytes.concat(piece("{\"table\":"), name, KEY);
      labels =
          schema.columns().stream()
              .map(column -> Bytes.concat(piece(","), string(column.label()), piece(":")))
              .toArray(byte[][]::new);
    }
  }

  private final JsonBuffer out;
  private final ByteSink scratch = new ByteSink(64);

  private @Nullable EventShape shape;
  private @Nullable Names names;
  private long version = -1;
  private byte[] time = {};
  private @Nullable String partitionId;
  private byte[] partition = {};

  public EventJson(JsonBuffer out) {
    this.out = out;
  }

  private static <E extends Enum<E>> Map<E, byte[]> properties(String name, Class<E> values) {
    return Maps.immutableEnumMap(
        Maps.toMap(
            EnumSet.allOf(values), value -> piece(",\"" + name + "\":\"" + value.name() + "\"")));
  }

  /** The JSON of an event's key, and of its rows before and after, with null for no row. */
  public static List<@Nullable String> images(PackedEvent event) {
    JsonBuffer out = new JsonBuffer();
    EventJson json = new EventJson(out);
    json.writeKey(event);
    List<@Nullable String> images = new ArrayList<>();
    images.add(out.takeText());
    for (ByteCursor cells : Arrays.asList(event.beforeCells(), event.afterCells())) {
      json.writeRow(event, cells);
      String row = out.takeText();
      images.add(cells == null ? null : row);
    }
    return images;
  }

  /** Writes one object, for an event that a source gave. */
  public void write(ChangeEvent change) {
    PackedEvent event = (PackedEvent) change;
    out.put(LSN).putNumber(event.lsn()).put(ID);
    event.writeId(scratch, out.bytes());
    out.put(namesOf(event).table).put(requireNonNull(OPERATIONS.get(event.operation())));
    out.put(timeOf(event)).put(partitionOf(event));
    writeKey(event);
    out.put(BEFORE);
    writeRow(event, event.shape().pre ? event.beforeCells() : null);
    out.put(AFTER);
    writeRow(event, event.shape().post ? event.afterCells() : null);
    if (event.origin() != Origin.WRITE) {
      out.put(requireNonNull(ORIGINS.get(event.origin())));
    }
    if (event.isLate()) {
      out.put(LATE);
    }
    out.put('}');
  }

  /** Writes an object with just the event's {@code table} and {@code key}. */
  public void writeRowName(PackedEvent event) {
    out.put(namesOf(event).rowName);
    writeKey(event);
    out.put('}');
  }

  /** Writes the row that some of an event's cells hold, or null, whatever the scopes. */
  public void writeRow(PackedEvent event, @Nullable ByteCursor cells) {
    if (cells == null) {
      out.putNull();
      return;
    }
    byte[][] labels = namesOf(event).labels;
    DataType[] types = event.shape().types;
    int start = out.bytes().size();
    for (int cell = 0; cell < labels.length; cell++) {
      if (cells.array()[cells.position()] == Cells.ABSENT) {
        Cells.skip(cells);
      } else {

        Cells.writeJson(types[cell], cells, out.put(labels[cell]));
      }
    }
    enclose(start);
  }

  private void writeKey(PackedEvent event) {
    byte[][] labels = namesOf(event).labels;
    int[] cells = event.shape().keyCells;
    int start = out.bytes().size();
    for (int part = 0; part < cells.length; part++) {
      out.put(labels[cells[part]]);
      Cells.writeJson(event.shape().types[cells[part]], event.keyCell(part), out);
    }
    enclose(start);
  }

  /** Makes an object of the properties since a place. */
  private void enclose(int start) {
    if (out.bytes().size() == start) {
      out.put(',');
    }
    out.put('}').bytes().array()[start] = '{';
  }

  private Names namesOf(PackedEvent event) {
    if (names == null || !event.shape().equals(shape)) {
      shape = event.shape();
      names = new Names(event.schema());
    }
    return names;
  }

  private byte[] timeOf(PackedEvent event) {
    if (event.version() != version) {
      version = event.version();
      time =
          piece(
              ",\"timestamp\":\""
                  + event.timestamp()
                  + "\",\"event_time\":\""
                  + Instants.format(event.timestamp().toInstant())
                  + "\"");
    }
    return time;
  }

  private byte[] partitionOf(PackedEvent event) {
    if (!event.partitionId().equals(partitionId)) {
      partitionId = event.partitionId();
      partition = Bytes.concat(piece(",\"partition\":"), string(partitionId), KEY);
    }
    return partition;
  }
}
