package dev.braid.delivery.binlog;

import com.google.common.collect.Comparators;
import com.google.common.collect.Lists;
import dev.braid.core.ChangeBatch;
import dev.braid.core.Position;
import dev.braid.core.Start;
import dev.braid.core.lineage.Cursor;
import dev.braid.core.lineage.Progress;
import dev.braid.core.schema.TableSchema;
import dev.braid.core.time.Hlc;
import dev.braid.delivery.Changes;
import dev.braid.delivery.Outage;
import dev.braid.delivery.Shift;
import dev.braid.delivery.Sink;
import dev.braid.delivery.binlog.event.Event;
import dev.braid.delivery.binlog.file.BinlogFiles;
import dev.braid.delivery.binlog.file.Rotation;
import dev.braid.delivery.binlog.file.Tip;
import dev.braid.delivery.binlog.replication.ReplicationServer;
import dev.braid.reactor.ChangeStream;
import java.io.IOException;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An open binlog. Its files, and not the group's checkpoint, say where it goes on. */
final class BinlogSink implements Sink {
  /** While it catches up, so many batches share one wait for the disk. */
  private static final int BATCHES_PER_SYNC = 32;

  private static final Duration LONGEST_FILE = Duration.ofDays(1);

  private final ChangeStream stream;
  private final BinlogFiles files;
  private final Rotation rotation;
  private final Duration retention;
  private final boolean unfitAsNull;
  private final ReplicationServer.@Nullable Settings serving;
  private @Nullable ReplicationServer server;
  private long purgedUpTo;

  BinlogSink(
      ChangeStream stream,
      BinlogFiles files,
      long fileBytes,
      Duration retention,
      boolean unfitAsNull,
      ReplicationServer.@Nullable Settings serving) {
    this.stream = stream;
    this.files = files;
    this.rotation = new Rotation(fileBytes, Comparators.min(retention, LONGEST_FILE));
    this.retention = retention;
    this.unfitAsNull = unfitAsNull;
    this.serving = serving;
  }

  @Override
  public synchronized void occupy() throws Outage {
    if (serving != null && server == null) {
      server = ReplicationServer.start(serving, files);
    }
  }

  @Override
  public synchronized void deliver(Shift shift) throws IOException, InterruptedException {
    files.requireFor(shift.checkpoint());

    Tip tip = files.tip();
    Position from =
        tip != null
            ? tip.position()
            : shift.await(
                stream
                    .from(Start.earliest())
                    .position()
                    .map(earliest -> beginning(shift.checkpoint(), earliest)));
    List<TableSchema> history = shift.await(stream.schemas());
    if (from == null || history == null) {
      return;
    }
    Changes changes =
        shift.read(tip != null ? from : everywhere(from, Progress.snapshot(from.timestamp())));
    ChangeBatch batch = changes.next();
    // What lies past the tip is not cut before the source has shown that it still has it.
    while (batch != null
        && batch.size() == 0
        && batch.schemaChanges().isEmpty()
        && tip != null
        && batch.resolved().compareTo(from.timestamp()) <= 0) {
      batch = changes.next();
    }
    if (batch == null) {
      return;
    }
    try (Transcript transcript =
        new Transcript(files, rotation, from, history, unfitAsNull, shift::isOver)) {
      for (; batch != null; batch = changes.next()) {
        transcript.add(batch);
        for (int taken = 1;
            taken < BATCHES_PER_SYNC && (batch = changes.poll(Duration.ZERO)) != null;
            taken++) {
          transcript.add(batch);
        }
        Hlc written = transcript.publish();
        if (written != null) {
          shift.delivered(from.after(written), new byte[0]);
          purge(written);
        }
      }
    }
  }

  /** The first whole commit of a checkpoint, at which all of its streams exist. */
  private static Position beginning(Position checkpoint, Position earliest) {
    Stream<Cursor> created =
        starts(earliest).filter(cursor -> cursor.sequence() == Cursor.COMPLETE);
    Cursor latest =
        Stream.concat(starts(checkpoint), created).max(Comparator.naturalOrder()).orElseThrow();
    return everywhere(checkpoint, Progress.from(Cursor.after(latest.timestamp())));
  }

  private static Stream<Cursor> starts(Position position) {
    return position.parts().stream().map(part -> part.progress().start());
  }

  private static Position everywhere(Position streams, Progress progress) {
    return new Position(Lists.transform(streams.parts(), part -> part.with(progress)));
  }

  /** Time is the stream's, so a binlog that is catching up keeps as much as any other. */
  private void purge(Hlc now) throws IOException {
    long expired = Event.seconds(now) - retention.toSeconds() - 1;
    if (expired > purgedUpTo) {
      files.purge(expired);
      purgedUpTo = expired;
    }
  }

  /**
   * Waits for {@link #deliver} to return, so that nothing is written once another may have the
   * directory.
   */
  @Override
  public synchronized void close() throws IOException {
    try (files) {
      if (server != null) {
        server.close();
      }
    }
  }
}
