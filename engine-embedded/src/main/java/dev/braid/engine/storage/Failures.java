package dev.braid.engine.storage;

import dev.braid.engine.error.EngineException;
import dev.braid.engine.error.ErrorCode;
import java.nio.file.Path;
import org.rocksdb.RocksDBException;
import org.rocksdb.Status;

/** Says what a failure of RocksDB or of the journal means to a user. */
final class Failures {

  private Failures() {}

  static EngineException of(RocksDBException cause) {
    if (isDamage(cause)) {
      return ErrorCode.DAMAGED.exception(
          "A file of the database is damaged: "
              + cause.getMessage()
              + ". Restore the database from a backup.",
          cause);
    }
    // RocksDB watches for space by itself. From any other failed write it recovers only by opening.
    Status status = cause.getStatus();
    return ofDisk(status != null && status.getSubCode() == Status.SubCode.NoSpace, cause);
  }

  static EngineException ofDisk(boolean full, Exception cause) {
    return ErrorCode.STORAGE.exception(
        full
            ? "The disk is full: "
                + cause.getMessage()
                + ". No commit is lost. Free 64 MB or more, and writes go on within seconds."
            : "The database's storage failed: "
                + cause.getMessage()
                + ". Check the disk and its quota. If writes still fail, close the database and open it again.",
        cause);
  }

  static EngineException toOpen(Path directory, Throwable cause) {
    if (cause instanceof EngineException own) {
      return own;
    }
    return Directory.refusal(
        directory,
        // A MANIFEST that was cut short may lack a family, which RocksDB takes for a wrong
        // argument.
        cause instanceof RocksDBException rocks
                && (isDamage(rocks) || has(rocks, Status.Code.InvalidArgument))
            ? "it is damaged. Restore it from a backup. RocksDB says: " + cause.getMessage()
            : cause
                + ". Check its permissions and the free space, or restore it from a backup if it is damaged.");
  }

  private static boolean isDamage(RocksDBException failure) {
    return has(failure, Status.Code.Corruption);
  }

  static boolean has(RocksDBException failure, Status.Code code) {
    return failure.getStatus() != null && failure.getStatus().getCode() == code;
  }
}
