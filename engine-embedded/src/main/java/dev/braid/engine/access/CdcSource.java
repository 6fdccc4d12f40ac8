package dev.braid.engine.access;

import dev.braid.core.event.PackedEvent;
import dev.braid.core.time.Hlc;
import dev.braid.engine.capture.CaptureReader;
import dev.braid.engine.changelog.SnapshotScan;
import dev.braid.engine.expression.Tuple;
import dev.braid.engine.names.EventField;
import dev.braid.engine.names.Field;
import dev.braid.engine.names.Heading;
import dev.braid.engine.syntax.Stmt;
import dev.braid.engine.table.Cdc;
import dev.braid.engine.table.Table;
import dev.braid.engine.value.Typing;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A CDC object's events, or with the CDC_SNAPSHOT hint its table's rows as of a timestamp. */
public final class CdcSource implements Source {

  public static final String JSON_COLUMN = "CDC JSON";

  private final Cdc cdc;
  private final Table table;
  private final CaptureReader reader;
  private final CdcHints hints;
  private final Heading heading;
  private @Nullable CdcJson json;

  public CdcSource(Stmt.Target target, Cdc cdc, Table table, CaptureReader reader, CdcHints hints) {
    this.cdc = cdc;
    this.table = table;
    this.reader = reader;
    this.hints = hints;
    List<Field> fields = new ArrayList<>();
    EventField.ALL.forEach(each -> fields.add(each.field));
    table.schema().keyColumns().forEach(column -> fields.add(table.field(column)));
    fields.add(new Field("", JSON_COLUMN, Typing.VARCHAR, false, Field.Role.COLUMN));
    this.heading = new Heading(target, Map.of(), fields);
  }

  @Override
  public Heading heading() {
    return heading;
  }

  @Override
  public Access access(Demand demand) {
    Hlc asOf = hints.snapshot();
    if (asOf != null) {
      return new Access("SNAPSHOT SCAN OVER " + cdc.name(), 0, 0, () -> snapshot(asOf));
    }
    LogPlan plan = new LogPlan(demand, table.schema().keyColumns(), heading);
    return new Access(
        plan.describe(cdc.name()),
        plan.sorted(),
        0,
        () -> {
          Events events = plan.open(reader);
          return Tuples.of(() -> tuple(events.next(), () -> null), events::close);
        });
  }

  private Tuples snapshot(Hlc asOf) {
    SnapshotScan scan = reader.snapshot(asOf, hints.cursor(), hints.scopes(cdc));
    return Tuples.of(() -> tuple(scan.next(), () -> scan.cursor().toString()), scan::close);
  }

  private @Nullable Tuple tuple(@Nullable PackedEvent event, Supplier<@Nullable String> cursor) {
    if (event == null) {
      return null;
    }
    return slot -> {
      if (slot >= EventField.KEY) {
        return slot < heading.fields().size() - 1
            ? event.keyPart(slot - EventField.KEY)
            : json(event);
      }
      return switch (EventField.ALL.get(slot)) {
        case PARTITION -> event.partitionId();
        case COMMIT -> event.timestamp().value();
        case LSN -> event.lsn();
        case OPERATION -> event.operation().name();
        case ORIGIN -> event.origin().name();
        case SCHEMA_VERSION -> event.schema().version();
        case PACKED -> event.body();
        case CURSOR -> cursor.get();
        case TIME -> event.timestamp().toInstant();
      };
    };
  }

  private String json(PackedEvent event) {
    if (json == null) {
      json = new CdcJson(hints.scopes(cdc));
    }
    return json.write(event);
  }
}
