package dev.braid.engine.database;

import com.google.common.collect.Maps;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Map;

/** Copies databases, so that a test can look at one and leave it as it is. */
final class Copies {
  private Copies() {}

  /** Begins again if an open database's background work changed its files meanwhile. */
  static Path of(Path database, Path copy) throws IOException {
    while (true) {
      Files.createDirectories(copy);
      Map<Path, Long> before = sizes(database);
      if (copyAll(before.keySet(), copy) && before.equals(sizes(database))) {
        return copy;
      }
      MoreFiles.deleteRecursively(copy, RecursiveDeleteOption.ALLOW_INSECURE);
    }
  }

  private static Map<Path, Long> sizes(Path database) throws IOException {
    return Maps.toMap(MoreFiles.listFiles(database), file -> file.toFile().length());
  }

  private static boolean copyAll(Iterable<Path> files, Path copy) throws IOException {
    try {
      for (Path file : files) {
        if (!Files.isDirectory(file)) {
          Files.copy(file, copy.resolve(file.getFileName()));
        }
      }
      return true;
    } catch (NoSuchFileException compactedAway) {
      return false;
    }
  }
}
