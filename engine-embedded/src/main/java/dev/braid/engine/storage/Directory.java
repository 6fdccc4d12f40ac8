package dev.braid.engine.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Ints;
import dev.braid.engine.error.EngineException;
import dev.braid.engine.error.ErrorCode;
import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.stream.Stream;

/**
 * A database's directory, locked against other processes. A marker file names the stored format.
 */
final class Directory implements Closeable {
  private static final int FORMAT = 2;
  private static final String MARKER = "BRAID";

  /** Is there from when a backup is made until it is first opened. */
  private static final String BACKUP = "RESTORE";

  /** The user's word that what is left of a damaged database is to be opened, as a backup. */
  private static final String SALVAGE = "SALVAGE";

  private static final String HEADING = "Braid database, format ";

  private final Path path;
  private final FileChannel marker;
  private boolean upToDate;

  private Directory(Path path, FileChannel marker) {
    this.path = path;
    this.marker = marker;
  }

  static Directory lock(Path path) throws IOException {
    if (Files.exists(path) && !Files.isDirectory(path)) {
      throw refusal(
          path,
          "it is a file, and a database is a directory. Name a directory, which need not exist yet.");
    }
    if (!Files.exists(path)) {
      // It will hold rows and secrets, so only its owner may enter it.
      File made = Files.createDirectories(path).toFile();
      var unused = made.setExecutable(false, false) && made.setExecutable(true, true);
    }
    if (!Files.exists(path.resolve(MARKER)) && hasOtherFiles(path)) {
      throw refusal(
          path,
          Files.exists(path.resolve(Receipt.NAME))
              ? "it is damaged: its file "
                  + MARKER
                  + " is missing. Restore it from a backup, or put an empty file of that name there."
              : "it has files in it, and is not a Braid database. Name an empty or a new directory.");
    }
    Directory directory =
        new Directory(
            path,
            FileChannel.open(
                path.resolve(MARKER),
                StandardOpenOption.CREATE,
                StandardOpenOption.READ,
                StandardOpenOption.WRITE));
    try {
      directory.claim();
      return directory;
    } catch (IOException | RuntimeException e) {
      directory.close();
      throw e;
    }
  }

  /** Hidden files, and what a file system puts in a new volume, do not count. */
  private static boolean hasOtherFiles(Path path) throws IOException {
    try (Stream<Path> files = Files.list(path)) {
      return files
          .map(file -> file.getFileName().toString())
          .anyMatch(name -> !name.startsWith(".") && !name.equals("lost+found"));
    }
  }

  private void claim() throws IOException {
    try {
      if (marker.tryLock() == null) {
        throw refusal(
            path,
            "another process has it open. One process at a time can use a directory: close it there, or if that is 'braid serve', use its http:// URL.");
      }
    } catch (OverlappingFileLockException e) {
      throw refusal(
          path,
          "another class loader of this JVM has it open. Close it there, or share one copy of Braid.");
    }
    if (isNew()) {
      return;
    }
    String text = new String(Channels.newInputStream(marker).readNBytes(100), UTF_8).strip();
    Integer format =
        text.startsWith(HEADING) ? Ints.tryParse(text.substring(HEADING.length())) : null;
    if (format == null) {
      throw refusal(
          path,
          "its "
              + MARKER
              + " file is not one that Braid wrote. Name another directory, or restore this one from a copy.");
    }
    if (format > FORMAT) {
      throw refusal(
          path,
          "it is stored in format "
              + format
              + ", and this release reads format "
              + FORMAT
              + ". Use a newer release of Braid.");
    }
    upToDate = format == FORMAT;
  }

  /** The marker is written last, so a database whose creation was cut short is still new. */
  boolean isNew() throws IOException {
    return marker.size() == 0;
  }

  /** Whether it is known to be in this release's format. */
  boolean isUpToDate() {
    return upToDate;
  }

  /** It precedes the first write, which a release that knows only format 1 would not find. */
  void markFormat() throws IOException {
    if (!upToDate) {
      writeFormat(marker.position(0));
      sync(path);
    }
  }

  private static void writeFormat(FileChannel marker) throws IOException {
    marker.write(UTF_8.encode(HEADING + FORMAT + "\n"));
    marker.force(true);
  }

  /** Makes a copy of RocksDB's files a database. */
  static void markBackup(Path copy) throws IOException {
    Files.createFile(copy.resolve(BACKUP));
    try (FileChannel marker =
        FileChannel.open(
            copy.resolve(MARKER), StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
      writeFormat(marker);
    }
    sync(copy);
  }

  boolean isBackup() {
    return Files.exists(path.resolve(BACKUP)) || isSalvaged();
  }

  boolean isSalvaged() {
    return Files.exists(path.resolve(SALVAGE));
  }

  void markRestored() throws IOException {
    Files.deleteIfExists(path.resolve(BACKUP));
    Files.deleteIfExists(path.resolve(SALVAGE));
    sync(path);
  }

  /** Puts the names in a directory on disk. Windows cannot, and needs no help. */
  static void sync(Path directory) throws IOException {
    if (directory.getFileSystem().supportedFileAttributeViews().contains("posix")) {
      // A plain channel would fail a writer that has been interrupted.
      try (AsynchronousFileChannel names = AsynchronousFileChannel.open(directory)) {
        names.force(true);
      }
    }
  }

  /** Refuses a database that would open, but without some of its commits. */
  static EngineException incomplete(Path path, String what) {
    return refusal(
        path,
        "it is damaged: "
            + what
            + ". No file was changed. Restore it from a backup. To go on with what is left instead, copy the directory and put an empty file named "
            + SALVAGE
            + " in the copy, whose opening deletes the rest.");
  }

  static EngineException refusal(Path path, String reason) {
    return ErrorCode.CANNOT_OPEN.exception("Cannot open the database in " + path + ": " + reason);
  }

  @Override
  public void close() throws IOException {
    marker.close();
  }
}
