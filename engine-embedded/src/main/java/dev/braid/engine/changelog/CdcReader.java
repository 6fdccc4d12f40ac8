package dev.braid.engine.changelog;

import dev.braid.core.time.Hlc;
import java.util.Map;
import dev.braid.core.Scope;
import java.util.Set;
/** Reads the changes that one CDC object shows. Once that is dropped, calls fail with 42M03. */
public final class CdcReader {
  private CdcReader() {}
  public StreamState state() { throw new UnsupportedOperationException(); }
  /** The retained events that match, up to the resolved timestamp of this moment. */
  public ChangeScan scan(ChangeQuery query, Set<Scope> scopes) { throw new UnsupportedOperationException(); }
  /** The rows as of a timestamp, after a cursor's text or with "" from the first. Fails with 72000 if changes that it needs have expired. */
  public SnapshotScan snapshot(Hlc asOf, String cursor, Set<Scope> scopes) { throw new UnsupportedOperationException(); }
  /** By id, the partitions that have lost events. */
  public Map<String, Eviction> evictions() { throw new UnsupportedOperationException(); }
}
