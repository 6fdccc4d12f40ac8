package dev.braid.engine.storage;

import com.google.common.base.Strings;
import com.google.common.hash.Hashing;
import java.io.IOException;
import java.io.InputStream;
import java.net.JarURLConnection;
import java.net.URL;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.rocksdb.RocksDB;
import org.rocksdb.util.Environment;

/**
 * Loads RocksDB's library. Its own loader unpacks a copy for each JVM, which takes long and which a
 * killed JVM leaves behind, so one copy is kept for each user.
 */
final class NativeLibrary {
  private static final System.Logger LOG = System.getLogger(NativeLibrary.class.getName());
  private static final int ROOT = 0;
  private static final int STICKY = 01000;
  private static final int SHARED_WRITE = 0022;
  private static final int SHARED_ACCESS = 0077;

  private static boolean loaded;

  private NativeLibrary() {}

  static synchronized void load() {
    if (loaded) {
      return;
    }
    String chosen = System.getenv("ROCKSDB_SHAREDLIB_DIR");
    try {
      Path kept =
          keep(
              Path.of(
                  Strings.isNullOrEmpty(chosen) ? System.getProperty("java.io.tmpdir") : chosen));
      if (kept != null) {
        RocksDB.loadLibrary(List.of(kept.toString()));
      }
    } catch (IOException | OverlappingFileLockException | UnsatisfiedLinkError e) {
      // A second class loader, for one, cannot load the file that the first has.
      LOG.log(System.Logger.Level.DEBUG, "RocksDB's library is unpacked for this JVM alone.", e);
    }
    RocksDB.loadLibrary();
    loaded = true;
  }

  /** The directory of an intact copy, or null if there is no place that others cannot change. */
  static @Nullable Path keep(Path temporary) throws IOException {
    URL packed = RocksDB.class.getResource("/" + Environment.getJniLibraryFileName("rocksdb"));
    if (packed == null
        || !(packed.openConnection() instanceof JarURLConnection jar)
        || !temporary.getFileSystem().supportedFileAttributeViews().contains("unix")) {
      return null;
    }
    long checksum = jar.getJarEntry().getCrc();
    Path directory = privateDirectory(temporary.toRealPath(), Long.toHexString(checksum));
    if (directory == null) {
      return null;
    }
    // The name that RocksDB looks for in a directory, which is not the one in its jar.
    Path library = directory.resolve(Environment.getJniLibraryFileName("rocksdbjni"));
    try (FileChannel lock =
        FileChannel.open(
            directory.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
      lock.lock();
      if (!Files.exists(library) || checksum(library) != checksum) {
        Path part = directory.resolve("part");
        try (InputStream bytes = jar.getInputStream()) {
          Files.copy(bytes, part, StandardCopyOption.REPLACE_EXISTING);
        }
        Files.move(part, library, StandardCopyOption.ATOMIC_MOVE);
      }
    }
    return directory;
  }

  private static long checksum(Path file) throws IOException {
    return com.google.common.io.MoreFiles.asByteSource(file).hash(Hashing.crc32()).padToLong();
  }

  private static @Nullable Path privateDirectory(Path parent, String version) throws IOException {
    int user = ownId(parent);
    for (Path above = parent; above != null; above = above.getParent()) {
      int owner = attribute(above, "uid");
      int mode = attribute(above, "mode");
      if ((owner != user && owner != ROOT)
          || ((mode & SHARED_WRITE) != 0 && (mode & STICKY) == 0)) {
        return null;
      }
    }
    Path directory = parent.resolve("braid-rocksdb-" + user + "-" + version);
    try {
      return Files.createDirectory(
          directory,
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    } catch (FileAlreadyExistsException e) {
      return Files.isDirectory(directory, LinkOption.NOFOLLOW_LINKS)
              && attribute(directory, "uid") == user
              && (attribute(directory, "mode") & SHARED_ACCESS) == 0
          ? directory
          : null;
    }
  }

  /** Java knows a user only by name, and in a container there often is none. */
  private static int ownId(Path writable) throws IOException {
    Path probe = Files.createTempFile(writable, "braid", null);
    try {
      return attribute(probe, "uid");
    } finally {
      Files.delete(probe);
    }
  }

  private static int attribute(Path path, String name) throws IOException {
    return (Integer) Files.getAttribute(path, "unix:" + name, LinkOption.NOFOLLOW_LINKS);
  }
}
