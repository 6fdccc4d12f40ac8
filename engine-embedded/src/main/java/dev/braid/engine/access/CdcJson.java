package dev.braid.engine.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.braid.core.Operation;
import dev.braid.core.Scope;
import dev.braid.core.bytes.ByteCursor;
import dev.braid.core.event.PackedEvent;
import dev.braid.core.schema.Cells;
import dev.braid.core.schema.Column;
import dev.braid.core.type.DataType;
import java.io.ByteArrayOutputStream;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.SerializableString;
import tools.jackson.core.io.SerializedString;
import tools.jackson.core.json.JsonFactory;

/** Writes the "CDC JSON" column, straight from an event's cells. One serves one query. */
final class CdcJson {
  private static final JsonFactory JSON =
      JsonFactory.builder().rootValueSeparator((String) null).build();
  private static final SerializableString EVENT_TYPE = new SerializedString("event_type");
  private static final SerializableString PRE_IMAGE = new SerializedString("pre_image");
  private static final SerializableString CHANGE_IMAGE = new SerializedString("change_image");
  private static final SerializableString POST_IMAGE = new SerializedString("post_image");

  private final boolean pre;
  private final boolean change;
  private final boolean post;
  private final ByteArrayOutputStream text = new ByteArrayOutputStream();
  private final JsonGenerator out = JSON.createGenerator(ObjectWriteContext.empty(), text);
  private int version = -1;
  private Column[] columns = {};
  private SerializableString[] labels = {};

  CdcJson(Set<Scope> scopes) {
    pre = scopes.contains(Scope.PRE);
    change = scopes.contains(Scope.CHANGE);
    post = scopes.contains(Scope.POST);
  }

  String write(PackedEvent event) {
    if (event.schema().version() != version) {
      version = event.schema().version();
      columns = event.schema().columns().toArray(Column[]::new);
      labels =
          Stream.of(columns)
              .map(column -> new SerializedString(column.label()))
              .toArray(SerializableString[]::new);
    }
    Operation operation = event.operation();
    text.reset();
    out.writeStartObject();
    out.writeName(EVENT_TYPE);
    out.writeString(
        switch (operation) {
          case INSERT, UPDATE -> "upsert";
          case DELETE -> "delete";
          case TTL_DELETE -> "ttl_delete";
        });
    if (pre) {
      image(PRE_IMAGE, event.beforeCells(), null);
    }
    if (change && !event.isDelete()) {
      image(CHANGE_IMAGE, event.afterCells(), event);
    }
    if (post && operation != Operation.DELETE) {
      image(POST_IMAGE, event.afterCells(), null);
    }
    out.writeEndObject();
    out.flush();
    return text.toString(UTF_8);
  }

  /** Leaves out the key, and what was never written or, given a change, what it left alone. */
  private void image(
      SerializableString name, @Nullable ByteCursor cells, @Nullable PackedEvent only) {
    out.writeName(name);
    out.writeStartObject();
    for (int cell = 0; cells != null && cell < columns.length; cell++) {
      if (columns[cell].isKey()
          || (only == null
              ? cells.array()[cells.position()] == Cells.ABSENT
              : !only.isChanged(cell))) {
        Cells.skip(cells);
      } else {
        DataType type = columns[cell].type();
        out.writeName(labels[cell]);
        type.writeImage(Cells.read(type, cells), out);
      }
    }
    out.writeEndObject();
  }
}
