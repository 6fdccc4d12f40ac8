package dev.braid.engine.storage;

import static java.util.Objects.requireNonNull;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.braid.engine.error.ErrorCode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import org.rocksdb.Checkpoint;
import org.rocksdb.RocksDBException;

/** Copies a running database into a new directory, which appears whole or not at all. */
final class Backup {
  private Backup() {}

  static void write(Tables tables, Path target) throws RocksDBException {
    if (Files.exists(target, LinkOption.NOFOLLOW_LINKS)) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "There is something at " + target + " already. Give the backup another name.");
    }
    try {
      copy(tables, target);
    } catch (IOException e) {
      throw ErrorCode.STORAGE.exception(
          "No backup was made in "
              + target
              + ": "
              + e
              + ". Check its permissions and the free space.",
          e);
    }
  }

  /** It needs no journal, as it is made of the files after a flush. */
  private static void copy(Tables tables, Path target) throws IOException, RocksDBException {
    Path parent = Files.createDirectories(requireNonNull(target.getParent()));
    // RocksDB empties a directory beside the one that it is given, so it gets a place of its own.
    Path staging = Files.createTempDirectory(parent, ".unfinished-backup-");
    try (Checkpoint checkpoint = Checkpoint.create(tables.rocks)) {
      Path copy = staging.resolve("copy");
      tables.flush();
      long flushed = tables.lastFlushed();
      checkpoint.createCheckpoint(copy.toString());

      new Receipt(copy, flushed).close();
      Directory.markBackup(copy);
      if (copy.getFileSystem().supportedFileAttributeViews().contains("posix")) {
        // It holds rows and secrets, and may lie where others can look.
        Files.setPosixFilePermissions(copy, Files.getPosixFilePermissions(staging));
      }
      Files.move(copy, target, StandardCopyOption.ATOMIC_MOVE);
      Directory.sync(parent);
    } finally {
      MoreFiles.deleteRecursively(staging, RecursiveDeleteOption.ALLOW_INSECURE);
    }
  }
}
