package dev.braid.core.schema;

import com.google.common.collect.Sets;
import dev.braid.core.time.Hlc;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The versions that a table has had, oldest first. Immutable. */
public final class SchemaHistory {
  private final List<TableSchema> versions;

  /** Takes consecutive versions, and tells each of the columns that only the others have. */
  public SchemaHistory(List<TableSchema> versions) {
    Set<Column> all = new LinkedHashSet<>();
    versions.forEach(version -> all.addAll(version.columns()));
    this.versions =
        versions.stream()
            .map(
                v ->
                    new TableSchema(
                        v.table(),
                        v.version(),
                        v.since(),
                        v.columns(),
                        List.copyOf(Sets.difference(all, Set.copyOf(v.columns())))))
            .toList();
  }

  public List<TableSchema> versions() {
    return versions;
  }

  public TableSchema latest() {
    return versions.get(versions.size() - 1);
  }

  public TableSchema version(int version) {
    return versions.get(version - versions.get(0).version());
  }

  /** The version in force at a timestamp. */
  public TableSchema at(Hlc timestamp) {
    int index = versions.size() - 1;
    while (index > 0 && versions.get(index).since().compareTo(timestamp) > 0) {
      index--;
    }
    return versions.get(index);
  }

  /** The changes made after one timestamp and up to another. The first version is not a change. */
  public List<TableSchema> changes(Hlc after, Hlc upTo) {
    if (versions.size() == 1 || latest().since().compareTo(after) <= 0) {
      return List.of();
    }
    return versions.stream()
        .skip(1)
        .filter(v -> v.since().compareTo(after) > 0 && v.since().compareTo(upTo) <= 0)
        .toList();
  }
}
