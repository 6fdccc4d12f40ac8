package dev.braid.test;

import dev.braid.core.ChangeEvent;
import dev.braid.core.Row;
import dev.braid.core.Scope;
import dev.braid.core.event.PackedEvent;
import dev.braid.core.jdbc.Sql;
import dev.braid.core.schema.Column;
import dev.braid.core.schema.TableName;
import dev.braid.core.schema.TableSchema;
import dev.braid.core.time.Hlc;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A stream's CDC index: a table in the {@link Mirror}, sorted by partition, time and key. */
final class MirroredIndex {
  static final String PARTITION = "\" PARTITION\"";
  static final String TIME = "\" TIME\"";
  static final String SILENT = "\" SILENT\"";
  static final String TYPE = "\" TYPE\"";

  private record Entry(ChangeEvent event, long time, @Nullable Withheld withheld) {
    boolean isExpiry() {
      return withheld != null && withheld.kind == Withheld.Kind.EXPIRIES && event.isDelete();
    }
  }

  private final TableName cdc;
  private final ClusterState cluster;
  private final List<Entry> published = new ArrayList<>();
  private final List<Entry> waiting = new ArrayList<>();
  private TableSchema renderedFor;
  private long expired;
  private long removed;

  private long time;
  private final Set<Long> rowsAtTime = new HashSet<>();
  private Hlc commit = Hlc.MIN;
  private int rowsOfCommit;

  MirroredIndex(TableName cdc, TableSchema schema, ClusterState cluster, Sql mirror)
      throws SQLException {
    this.cdc = cdc;
    this.cluster = cluster;
    this.renderedFor = schema;
    List<Column> keys = schema.keyColumns();
    mirror.update(
        "CREATE TABLE "
            + cdc.sql()
            + " ("
            + PARTITION
            + " VARCHAR NOT NULL, "
            + TIME
            + " DATE NOT NULL, "
            + keys.stream()
                .map(
                    key ->
                        key.sql()
                            + " "
                            + key.type()
                            + (key.type().hasFixedKey() ? " NOT NULL, " : ", "))
                .collect(Collectors.joining())
            + SILENT
            + " BOOLEAN, "
            + TYPE
            + " VARCHAR, "
            + Arrays.stream(Scope.values())
                .map(scope -> image(scope) + " VARCHAR, ")
                .collect(Collectors.joining())
            + "CONSTRAINT PK PRIMARY KEY ("
            + PARTITION
            + ", "
            + TIME
            + ", "
            + keys.stream()
                .map(key -> key.sql() + (key.descending() ? " DESC" : ""))
                .collect(Collectors.joining(", "))
            + "))");
  }

  /** The column that holds a scope's member of the JSON object, with a comma after it. */
  static String image(Scope scope) {
    return "\" " + scope + "\"";
  }

  /**
   * Stamps an event. Each batch of a commit takes a millisecond, and so does a row's next change.
   */
  void add(PackedEvent event) {
    Withheld withheld = cluster.withheld;
    boolean expiry = withheld != null && withheld.kind == Withheld.Kind.EXPIRIES;
    rowsOfCommit = event.timestamp().equals(commit) ? rowsOfCommit + 1 : 0;
    commit = event.timestamp();
    boolean nextBatch = !expiry && rowsOfCommit > 0 && rowsOfCommit % cluster.rowsPerTimestamp == 0;
    long stamp =
        cluster.stamp(
            commit.epochMilli(),
            nextBatch || rowsAtTime.contains(event.keyHash()) ? time + 1 : time);
    if (stamp > time) {
      rowsAtTime.clear();
    }
    time = stamp;
    rowsAtTime.add(event.keyHash());
    Entry entry = new Entry(event, time, withheld);
    waiting.add(entry);
    if (entry.isExpiry()
        && event.schema().columns().stream()
                .filter(column -> !column.isKey())
                .map(Column::family)
                .distinct()
                .count()
            > 1) {
      waiting.add(new Entry(event, cluster.stamp(commit.epochMilli(), time + 1), withheld));
    }
  }

  void expire(long upTo) {
    expired = Math.max(expired, upTo);
  }

  /**
   * Writes the rows that readers may see now. Phoenix builds old images too from today's columns.
   */
  void publish(Sql mirror, TableSchema schema) throws SQLException {
    if (expired > removed) {
      mirror.update(
          "DELETE FROM " + cdc.sql() + " WHERE " + TIME + " <= ?", Instant.ofEpochMilli(expired));
      published.removeIf(entry -> entry.time() <= expired);
      removed = expired;
    }
    if (!schema.equals(renderedFor)) {
      waiting.addAll(published);
      published.clear();
      renderedFor = schema;
    }
    if (waiting.isEmpty()) {
      return;
    }
    List<Entry> hidden = new ArrayList<>();
    int columns = 4 + schema.keyColumns().size() + Scope.values().length;
    try (PreparedStatement upsert =
        mirror.prepare("UPSERT INTO " + cdc.sql() + " VALUES " + Sql.placeholders(columns))) {
      for (Entry entry : waiting) {
        Withheld withheld = entry.withheld();
        boolean shown = withheld == null || withheld.shows(entry.event());
        (shown ? published : hidden).add(entry);
        if (shown || (withheld != null && withheld.isIndexed())) {
          int index = 0;
          for (Object value : row(entry, shown, schema)) {
            upsert.setObject(++index, value);
          }
          upsert.addBatch();
        }
      }
      upsert.executeBatch();
    }
    waiting.clear();
    waiting.addAll(hidden);
  }

  private List<@Nullable Object> row(Entry entry, boolean shown, TableSchema schema) {
    ChangeEvent event = entry.event();
    PhoenixJson json = new PhoenixJson(schema, cluster.zone, entry.isExpiry());
    Row changed = event.changed();
    List<@Nullable Object> row =
        new ArrayList<>(List.of(event.partitionId(), Instant.ofEpochMilli(entry.time())));
    schema.keyColumns().forEach(key -> row.add(event.key().get(key.name())));
    row.add(!shown || (changed != null && json.columns(changed).isEmpty()));
    row.add(entry.isExpiry() ? "ttl_delete" : event.isDelete() ? "delete" : "upsert");
    row.add(json.member("pre_image", event.before()));
    row.add(event.isDelete() ? null : json.member("post_image", event.after()));
    row.add(event.isDelete() ? null : json.member("change_image", changed));
    return row;
  }

  void drop(Sql mirror) throws SQLException {
    mirror.update("DROP TABLE " + cdc.sql());
  }
}
