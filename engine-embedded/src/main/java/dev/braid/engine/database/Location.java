package dev.braid.engine.database;

import com.google.common.base.Ascii;
import dev.braid.engine.error.ErrorCode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Where a URL says that a database is.
 *
 * @param url the same for all spellings of the URL
 * @param directory null for a database in memory
 */
record Location(String url, @Nullable Path directory) {
  private static final Pattern URL =
      Pattern.compile("jdbc:braid:(mem|file):(.*\\S.*)", Pattern.CASE_INSENSITIVE);

  static Location parse(String url) {
    Matcher parts = URL.matcher(url.strip());
    if (!parts.matches()) {
      throw ErrorCode.BAD_URL.exception(
          "The URL does not name a Braid database. Write jdbc:braid:mem:NAME or jdbc:braid:file:DIRECTORY, or for a server jdbc:braid:http://HOST:PORT.");
    }
    String name = parts.group(2);
    if (name.contains(";") || name.contains("?")) {
      throw ErrorCode.BAD_URL.exception(
          "A Braid URL takes no options. Leave out the ';' or '?' and what follows it.");
    }
    if (Ascii.equalsIgnoreCase(parts.group(1), "mem")) {
      return new Location("jdbc:braid:mem:" + name, null);
    }
    if (name.equals("~") || name.startsWith("~/")) {
      throw ErrorCode.BAD_URL.exception(
          "A ~ in a URL does not stand for the home directory. Write its path, or $HOME in a shell.");
    }
    try {
      Path directory = real(Path.of(name).toAbsolutePath());
      return new Location("jdbc:braid:file:" + directory, directory);
    } catch (IOException | InvalidPathException e) {
      throw ErrorCode.BAD_URL.exception(
          "The URL's directory cannot be used: " + e.getMessage() + ". Name another one.", e);
    }
  }

  /**
   * With links resolved as far as the path exists, so that it is the same before and after it is
   * made.
   */
  private static Path real(Path path) throws IOException {
    Path parent = path.getParent();
    return parent == null || Files.exists(path)
        ? path.toRealPath()
        : real(parent).resolve(path.getFileName()).normalize();
  }
}
