package dev.braid.core.reader;

import dev.braid.core.source.Feed;
import dev.braid.core.time.Hlc;
import java.util.List;

/**
 * What is to be read.
 *
 * @param feeds of one source, sorted by name
 * @param upTo the last timestamp that is wanted
 * @param watched whether the runtime wakes the machine on commits
 */
public record Reading(List<Feed> feeds, Hlc upTo, boolean watched, ReadLimits limits) {
  public boolean isCommitOrdered() {
    return feeds.get(0).isCommitOrdered();
  }

  public boolean isBounded() {
    return !upTo.equals(Hlc.MAX);
  }
}
