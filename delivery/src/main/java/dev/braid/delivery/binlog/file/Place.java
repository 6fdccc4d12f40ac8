package dev.braid.delivery.binlog.file;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A position in a binlog: the number of a file, and a byte in it. */
public record Place(int file, long offset) {
  /** Where a file's first event is, after the magic bytes. */
  public static final int FIRST_EVENT = 4;

  private static final Pattern NAME = Pattern.compile("binlog\\.(\\d{6}|[1-9]\\d{6,8})");

  public static String nameOf(int file) {
    return String.format(Locale.ROOT, "binlog.%06d", file);
  }

  /** Null if it is not the name of a binlog file. */
  public static @Nullable Integer numberOf(String name) {
    Matcher parts = NAME.matcher(name);
    return parts.matches() ? Integer.valueOf(parts.group(1)) : null;
  }

  public String fileName() {
    return nameOf(file);
  }

  @Override
  public String toString() {
    return fileName() + ":" + offset;
  }
}
