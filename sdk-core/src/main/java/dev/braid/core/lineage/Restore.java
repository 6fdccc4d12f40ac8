package dev.braid.core.lineage;

import dev.braid.core.time.Hlc;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A fork in a stream's history: its database went back to a backup, and on from there. The stream's
 * identity gains a suffix, so that a position tells on which side of the fork it was taken.
 *
 * @param backup the changes up to here are the same on both sides
 * @param restored tells this restore from others of the same backup
 */
public record Restore(Hlc backup, Hlc restored) {
  private static final String LABEL = "/restored/";
  private static final Pattern SUFFIX = Pattern.compile(LABEL + "(\\d{1,19})-(\\d{1,19})");

  public String suffix() {
    return LABEL + backup.value() + "-" + restored.value();
  }

  /** The restore that ended the older of two identities, or null if they are not of one stream. */
  public static @Nullable Restore between(String older, String newer) {
    if (!newer.startsWith(older)) {
      return null;
    }
    Matcher next = SUFFIX.matcher(newer.substring(older.length()));
    return next.lookingAt() ? of(next) : null;
  }

  /** The identity that a stream had before any restore. */
  public static String original(String identity) {
    return SUFFIX.matcher(identity).replaceAll("");
  }

  /** The restore that gave a stream its identity, or null if none did. */
  public static @Nullable Restore latest(String identity) {
    Matcher last = SUFFIX.matcher(identity.substring(Math.max(0, identity.lastIndexOf(LABEL))));
    return last.matches() ? of(last) : null;
  }

  private static Restore of(Matcher suffix) {
    return new Restore(
        new Hlc(Long.parseLong(suffix.group(1))), new Hlc(Long.parseLong(suffix.group(2))));
  }

  /** Whether a reader has seen nothing that the backup lacks. */
  public boolean kept(Progress progress) {
    return Stream.concat(Stream.of(progress.start()), progress.cursors().values().stream())
        .allMatch(cursor -> cursor.timestamp().compareTo(backup) <= 0);
  }
}
