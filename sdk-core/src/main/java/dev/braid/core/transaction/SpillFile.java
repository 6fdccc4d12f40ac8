package dev.braid.core.transaction;

import com.google.common.collect.Iterators;
import dev.braid.core.BraidException;
import dev.braid.core.bytes.ByteCursor;
import dev.braid.core.bytes.ByteSink;
import dev.braid.core.event.EventShape;
import dev.braid.core.event.PackedEvent;
import dev.braid.core.time.Hlc;
import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;

/**
 * Sorted runs of one commit's rows, in a temporary file that has no name and so goes away with this
 * object or the process. It is not a channel, which an interrupted handler would close for good.
 */
final class SpillFile {
  private static final int BLOCK_BYTES = 64 * 1024;

  private record Block(long offset, int length) {}

  /** What rows have in common and is kept on the heap. */
  private record Context(EventShape shape, String partition) {}

  private final long timestamp;
  private final RandomAccessFile file;
  private final List<List<Block>> runs = new ArrayList<>();
  private final List<Context> contexts = new ArrayList<>();
  private final Map<Context, Integer> contextNumbers = new HashMap<>();

  SpillFile(Hlc timestamp) {
    this.timestamp = timestamp.value();
    try {
      File name = Files.createTempFile("braid-transaction", null).toFile();
      file = new RandomAccessFile(name, "rw");
      if (!name.delete()) {
        name.deleteOnExit();
      }
    } catch (IOException e) {
      throw failure(e);
    }
  }

  /** Writes sorted rows, as more of the last run if they all come after it. */
  void append(List<PackedEvent> rows, boolean sameRun) {
    if (runs.isEmpty() || !sameRun) {
      runs.add(new ArrayList<>());
    }
    ByteSink block = new ByteSink(2 * BLOCK_BYTES);
    for (Iterator<PackedEvent> all = rows.iterator(); all.hasNext(); ) {
      PackedEvent row = all.next();
      block.putVarint(
          contextNumbers.computeIfAbsent(
              new Context(row.shape(), row.partitionId()), this::register));
      block.putVarint(row.lsn());
      int start = block.beginLength();
      row.writeBody(block);
      block.endLength(start, 0);
      if (block.size() >= BLOCK_BYTES || !all.hasNext()) {
        runs.get(runs.size() - 1).add(write(block));
        block.truncate(0);
      }
    }
  }

  List<Iterator<PackedEvent>> runs() {
    List<Iterator<PackedEvent>> iterators = new ArrayList<>();
    runs.forEach(
        run -> iterators.add(Iterators.concat(Iterators.transform(run.iterator(), this::rows))));
    return iterators;
  }

  private int register(Context context) {
    contexts.add(context);
    return contexts.size() - 1;
  }

  private Block write(ByteSink bytes) {
    try {
      Block block = new Block(file.getFilePointer(), bytes.size());
      file.write(bytes.array(), 0, bytes.size());
      return block;
    } catch (IOException e) {
      throw failure(e);
    }
  }

  private synchronized Iterator<PackedEvent> rows(Block block) {
    byte[] bytes = new byte[block.length];
    try {
      file.seek(block.offset);
      file.readFully(bytes);
    } catch (IOException e) {
      throw failure(e);
    }
    List<PackedEvent> rows = new ArrayList<>();
    for (ByteCursor in = new ByteCursor(bytes, 0); in.position() < bytes.length; ) {
      Context context = contexts.get(in.count());
      long lsn = in.varint();
      int length = in.count();
      rows.add(
          new PackedEvent(
              context.shape, context.partition, timestamp, lsn, bytes, in.position(), length));
      in.skip(length);
    }
    return rows.iterator();
  }

  private static BraidException failure(IOException cause) {
    return new BraidException(
        "A large transaction could not be kept in "
            + System.getProperty("java.io.tmpdir")
            + ": "
            + cause.getMessage()
            + ". Make room there, or set java.io.tmpdir.",
        cause);
  }
}
