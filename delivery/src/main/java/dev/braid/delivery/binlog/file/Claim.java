package dev.braid.delivery.binlog.file;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A directory that one binlog has to itself. */
final class Claim implements Closeable {
  /**
   * Closing any channel to a file gives up the whole process's lock on it, so a second is never
   * opened.
   */
  private static final Set<Path> CLAIMED = ConcurrentHashMap.newKeySet();

  private final Path directory;
  private @Nullable FileChannel lock;

  private Claim(Path directory) {
    this.directory = directory;
  }

  /** Null if another has it, in this process or any other. */
  static @Nullable Claim tryOn(Path directory) throws IOException {
    Claim claim = new Claim(directory.toRealPath());
    if (!CLAIMED.add(claim.directory)) {
      return null;
    }
    boolean locked = false;
    try {
      claim.lock =
          FileChannel.open(
              directory.resolve("braid.lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
      locked = claim.lock.tryLock() != null;
    } finally {
      if (!locked) {
        claim.close();
      }
    }
    return locked ? claim : null;
  }

  @Override
  public void close() throws IOException {
    try {
      if (lock != null) {
        lock.close();
      }
    } finally {
      CLAIMED.remove(directory);
    }
  }
}
