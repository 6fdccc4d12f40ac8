package dev.braid.engine.database;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Copies databases, so that a test can look at one and leave it as it is. */
final class Copies {
  private Copies() {}

  static Path of(Path database, Path copy) throws IOException {
    Files.createDirectories(copy);
    for (Path file : com.google.common.io.MoreFiles.listFiles(database)) {
      if (Files.isRegularFile(file)) {
        Files.copy(file, copy.resolve(file.getFileName()));
      }
    }
    return copy;
  }
}
