package dev.braid.core.schema;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Finds the known name that someone probably meant. */
public final class Spelling {
  private static final int LONGEST_COMPARED = 128;
  private static final int MOST_LISTED = 12;

  private Spelling() {}

  /** A sentence, after a space, that names the nearest known name or else a few of them. */
  public static String advice(String given, Collection<String> known) {
    List<String> ranked = ranked(given, known);
    if (ranked.isEmpty()) {
      return "";
    }
    String nearest = ranked.get(0);
    if (isNear(given, nearest)) {
      boolean bare = Identifiers.parse(nearest).equals(List.of(nearest.split("\\.", -1)));
      return " Did you mean " + (bare ? nearest : Identifiers.quote(nearest)) + "?";
    }
    return ranked.size() <= MOST_LISTED
        ? " Known: " + String.join(", ", known) + "."
        : " The nearest known is " + nearest + ".";
  }

  /** The known name that is a slip of the hand away, if there is one. */
  public static Optional<String> near(String given, Collection<String> known) {
    return ranked(given, known).stream().findFirst().filter(name -> isNear(given, name));
  }

  private static List<String> ranked(String given, Collection<String> known) {
    Map<String, Integer> distances = new LinkedHashMap<>();
    known.forEach(name -> distances.put(name, distance(given, name)));
    return distances.entrySet().stream()
        .sorted(
            Map.Entry.<String, Integer>comparingByValue()
                .thenComparing(entry -> Math.abs(entry.getKey().length() - given.length())))
        .map(Map.Entry::getKey)
        .toList();
  }

  private static boolean isNear(String given, String name) {
    return distance(given, name) <= given.length() / 3 || name.endsWith("." + given);
  }

  /** Edits between two names, whatever their case; a swap of neighbours is one edit. */
  private static int distance(String given, String name) {
    char[] a = comparable(given);
    char[] b = comparable(name);
    int[][] edits = new int[a.length + 1][b.length + 1];
    for (int i = 0; i <= a.length; i++) {
      for (int j = 0; j <= b.length; j++) {
        if (i == 0 || j == 0) {
          edits[i][j] = i + j;
          continue;
        }
        int best = edits[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1);
        best = Math.min(best, 1 + Math.min(edits[i - 1][j], edits[i][j - 1]));
        boolean swapped = i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1];
        edits[i][j] = swapped ? Math.min(best, edits[i - 2][j - 2] + 1) : best;
      }
    }
    return edits[a.length][b.length];
  }

  private static char[] comparable(String name) {
    return name.substring(0, Math.min(name.length(), LONGEST_COMPARED))
        .toUpperCase(Locale.ROOT)
        .toCharArray();
  }
}
