package dev.braid.engine.database;

import static java.util.Objects.requireNonNull;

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
record DatabaseUrl(String url, @Nullable Path directory) {
  private static final Pattern URL =
      Pattern.compile("jdbc:braid:(mem|file):(.*\\S.*)", Pattern.CASE_INSENSITIVE);

  private static final Pattern BACKUP_NAME = Pattern.compile("\\w[\\w.-]{0,199}");

  static DatabaseUrl parse(String url) {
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
      return new DatabaseUrl("jdbc:braid:mem:" + name, null);
    }
    if (name.equals("~") || name.startsWith("~/")) {
      throw ErrorCode.BAD_URL.exception(
          "A ~ in a URL does not stand for the home directory. Write its path, or $HOME in a shell.");
    }
    try {
      Path directory = real(Path.of(name).toAbsolutePath());
      return new DatabaseUrl("jdbc:braid:file:" + directory, directory);
    } catch (IOException | InvalidPathException e) {
      throw ErrorCode.BAD_URL.exception(
          "The URL's directory cannot be used: " + e.getMessage() + ". Name another one.", e);
    }
  }

  /** See {@link Database#backUp}. */
  Path backup(String place, boolean anywhere) {
    if (directory == null) {
      throw ErrorCode.NOT_SUPPORTED.exception(
          "A mem database has no files to back up. Use jdbc:braid:file:DIRECTORY.");
    }
    Path backups = directory.resolve("backups");
    if (BACKUP_NAME.matcher(place).matches()) {
      return backups.resolve(place);
    } else if (!anywhere) {
      throw ErrorCode.FORBIDDEN.exception(
          "A server makes backups only in the folder backups of its data directory. Give a name of letters, digits, '_', '.' and '-', and no path.");
    } else if (place.isBlank()) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "The backup needs a name, or the path of a new directory.");
    }
    // A path that no URL can name would make a backup that nobody can open.
    Path target = requireNonNull(parse("jdbc:braid:file:" + place).directory);
    if (target.startsWith(directory) && !backups.equals(target.getParent())) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          target
              + " lies among the database's own files. Give a name, or a path outside "
              + directory
              + ".");
    }
    return target;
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
