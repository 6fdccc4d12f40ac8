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
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;

/** Copies a running database into a new directory, which appears whole or not at all. */
final class Backup {
  private Backup() {}

  static void write(RocksDB rocks, Path target) throws IOException, RocksDBException {
    if (Files.exists(target, LinkOption.NOFOLLOW_LINKS)) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "There is something at " + target + " already. Give the backup another name.");
    }
    Path parent = Files.createDirectories(requireNonNull(target.getParent()));
    // RocksDB empties a directory beside the one that it is given, so it gets a place of its own.
    Path staging = Files.createTempDirectory(parent, ".unfinished-backup-");
    try (Checkpoint checkpoint = Checkpoint.create(rocks)) {
      Path copy = staging.resolve("copy");
      long sequence = rocks.getLatestSequenceNumber();
      checkpoint.createCheckpoint(copy.toString());
      String manifest = Files.readString(copy.resolve("CURRENT")).strip();
      try (Receipt receipt = new Receipt(copy)) {
        receipt.note(sequence, manifest, Files.size(copy.resolve(manifest)));
      }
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
