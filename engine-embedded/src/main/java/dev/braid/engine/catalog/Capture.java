package dev.braid.engine.catalog;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Comparators;
import dev.braid.core.delivery.DeliveryProvider;
import dev.braid.core.delivery.DeliveryStatus;
import dev.braid.core.schema.TableName;
import dev.braid.core.time.Hlc;
import dev.braid.engine.error.EngineException;
import dev.braid.engine.error.ErrorCode;
import dev.braid.engine.table.Cdc;
import dev.braid.engine.table.Table;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a reader can name: a CDC object, a change stream, or the capture of the whole database. Each
 * shows the logs of some tables from its creation on, and a table has a log while any does.
 *
 * @param id under which its records are stored; a CDC object has its table's
 * @param identity differs from that of every other capture, also of a namesake
 * @param priorLsn the database's last lsn when it was created; its own events have higher ones
 * @param tables by id; null for every table, present and future
 * @param delivery null if it delivers nothing by itself
 */
public record Capture(
    int id,
    TableName name,
    String identity,
    Hlc created,
    long priorLsn,
    @Nullable Set<Integer> tables,
    StreamOptions options,
    boolean paused,
    @Nullable StreamDelivery delivery) {
  /** Where consumer groups keep their progress, on which no reader should feed. */
  public static final TableName GROUPS = new TableName("", "BRAID_GROUPS");

  public static Capture stream(
      int id,
      TableName name,
      Hlc created,
      long priorLsn,
      @Nullable Set<Integer> tables,
      StreamOptions options) {
    return new Capture(
        id,
        name,
        "braid/stream/" + name + "/" + created.value(),
        created,
        priorLsn,
        tables,
        options,
        false,
        null);
  }

  public static Capture of(Cdc cdc) {
    return new Capture(
        cdc.tableId(),
        cdc.name(),
        cdc.streamName(),
        cdc.created(),
        cdc.priorLsn(),
        Set.of(cdc.tableId()),
        StreamOptions.NONE,
        false,
        null);
  }

  public boolean isCdcObject() {
    return tables != null && tables.contains(id);
  }

  /** Whether it is what CREATE CHANGE STREAM makes. */
  public boolean isChangeStream() {
    return !isCdcObject() && !name.equals(TableName.ALL);
  }

  public boolean covers(Table table) {
    if (table.dropped().compareTo(begins()) < 0) {
      return false;
    }
    return tables == null ? !table.name().equals(GROUPS) : tables.contains(table.id());
  }

  /** With the identity that it has in a database after these. */
  public Capture through(Restores restores) {
    return new Capture(
        id,
        name,
        identity + restores.suffix(),
        created,
        priorLsn,
        tables,
        options,
        paused,
        delivery);
  }

  public Capture paused(boolean now) {
    return new Capture(id, name, identity, created, priorLsn, tables, options, now, delivery);
  }

  public Capture delivering(@Nullable StreamDelivery to) {
    return new Capture(id, name, identity, created, priorLsn, tables, options, paused, to);
  }

  /** With its delivery halted or finished, or with null not. */
  public Capture ended(@Nullable DeliveryStatus how) {
    return delivering(requireNonNull(delivery).ended(how));
  }

  /**
   * It shows the events after this, which is its creation unless its delivery reaches further back.
   */
  public Hlc begins() {
    Hlc since = delivery == null ? null : delivery.since();
    return since == null ? created : Comparators.min(since, created);
  }

  /** Whether a hold is that of its delivery, which never lets go while it has work. */
  public boolean isDeliveredBy(String holder) {
    return delivery != null && !delivery.isFinished() && holder.equals(DeliveryProvider.GROUP);
  }

  /** The failure of a call that finds it gone. */
  public EngineException dropped() {
    return ErrorCode.TABLE_UNDEFINED.exception(
        (isCdcObject() ? "The CDC object " : "The stream ")
            + name
            + " was dropped while it was in use. Create it and try again.");
  }
}
