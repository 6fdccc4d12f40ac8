package dev.braid.engine.capture;

import com.google.common.collect.Iterables;
import dev.braid.core.bytes.ByteCursor;
import dev.braid.core.bytes.ByteSink;
import dev.braid.core.event.PackedEvent;
import dev.braid.core.time.Hlc;
import dev.braid.engine.storage.Entries;
import dev.braid.engine.storage.Family;
import dev.braid.engine.storage.Layout;
import dev.braid.engine.storage.Store;
import dev.braid.engine.storage.View;
import dev.braid.engine.timeline.Step;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A ledger of the events that a capture has lost, in a few bytes for each commit, from which a
 * reader anywhere can be told how many it missed. Its numbered pages are:
 *
 * <pre>
 * lost before   varint: how many the earlier pages count
 * runs          each three varints: the steps of timestamp and last lsn, and the length
 * </pre>
 */
final class Losses {
  private static final int PAGE_RUNS = 512;

  /** Past this many, the oldest pages go unless a hold lies in them. */
  private static final int KEPT_PAGES = 2048;

  /** Lost events of one commit, with consecutive lsns. */
  record Run(long timestamp, long lastLsn, long length) {}

  /**
   * The timestamp and lsn of the first event that a reader has lost, and how many went before it.
   */
  record Gap(Hlc timestamp, long lsn, long lostBefore) {}

  /** Says whether an event lies behind a reader. */
  interface Reached {
    boolean covers(long timestamp, long lsn);
  }

  private record Page(long lostBefore, List<Run> runs) {
    Run last() {
      return runs.get(runs.size() - 1);
    }

    long lostAfter() {
      return lostBefore + runs.stream().mapToLong(Run::length).sum();
    }
  }

  private final Store store;
  private final int owner;

  Losses(Store store, int owner) {
    this.store = store;
    this.owner = owner;
  }

  /** Adds an event to some runs. */
  static void add(PackedEvent event, List<Run> runs) {
    Run last = Iterables.getLast(runs, null);
    if (last != null && last.timestamp() == event.version() && last.lastLsn() + 1 == event.lsn()) {
      runs.set(runs.size() - 1, new Run(last.timestamp(), event.lsn(), last.length() + 1));
    } else {
      runs.add(new Run(event.version(), event.lsn(), 1));
    }
  }

  /**
   * The first loss that does not lie behind a reader, if there is one. A reader from before the
   * oldest page is taken to have lost all.
   */
  @Nullable Gap after(Reached reader) {
    try (View view = store.view()) {
      Entries pages = pages(view);
      if (!pages.first()) {
        return null;
      }
      int oldest = Layout.number(pages.key());
      int low = oldest;
      pages.last();
      for (int high = Layout.number(pages.key()); low < high; ) {
        int middle = (low + high) >>> 1;
        pages.atOrAfter(key(middle));
        Run last = read(pages).last();
        if (reader.covers(last.timestamp(), last.lastLsn())) {
          low = middle + 1;
        } else {
          high = middle;
        }
      }
      pages.atOrAfter(key(low));
      Page page = read(pages);
      Gap gap = firstIn(page, reader);
      return gap != null && low == oldest && gap.lostBefore() == page.lostBefore()
          ? new Gap(gap.timestamp(), gap.lsn(), 0)
          : gap;
    }
  }

  private static @Nullable Gap firstIn(Page page, Reached reader) {
    long before = page.lostBefore();
    for (Run run : page.runs()) {
      if (!reader.covers(run.timestamp(), run.lastLsn())) {
        long lsn = run.lastLsn() - run.length() + 1;
        for (; reader.covers(run.timestamp(), lsn); lsn++) {
          before++;
        }
        return new Gap(new Hlc(run.timestamp()), lsn, before);
      }
      before += run.length();
    }
    return null;
  }

  /** Appends runs, and keeps what a reader after a timestamp needs. */
  void append(List<Run> runs, Hlc held, Step step) {
    try (View view = store.view()) {
      Entries pages = pages(view);
      int number = pages.last() ? Layout.number(pages.key()) : 0;
      Page page = pages.last() ? read(pages) : new Page(0, new ArrayList<>());
      int newest = number;
      for (Run run : runs) {
        if (page.runs().size() == PAGE_RUNS) {
          write(number++, page, step);
          page = new Page(page.lostAfter(), new ArrayList<>());
        }
        page.runs().add(run);
      }
      write(number, page, step);
      if (number > newest && pages.first()) {
        // A page goes only if the next is behind the hold too, which may lie between the two.
        for (int old = Layout.number(pages.key());
            old < newest - KEPT_PAGES
                && pages.next()
                && read(pages).last().timestamp() < held.value();
            old++) {
          step.batch().delete(Family.META, key(old));
        }
      }
    }
  }

  private Entries pages(View view) {
    return view.entries(Family.META, key(0), key(Integer.MAX_VALUE));
  }

  private byte[] key(int page) {
    return Layout.meta(owner, Layout.Section.LOSSES, page);
  }

  private void write(int number, Page page, Step step) {
    ByteSink out = new ByteSink(16 * page.runs().size());
    out.putVarint(page.lostBefore());
    Run previous = new Run(0, 0, 0);
    for (Run run : page.runs()) {
      out.putVarint(run.timestamp() - previous.timestamp());
      out.putVarint(run.lastLsn() - previous.lastLsn());
      out.putVarint(run.length());
      previous = run;
    }
    step.batch().put(Family.META, key(number), out.toArray());
  }

  private static Page read(Entries pages) {
    ByteCursor in = new ByteCursor(pages.value(), 0);
    Page page = new Page(in.varint(), new ArrayList<>());
    for (Run run = new Run(0, 0, 0); in.position() < in.array().length; page.runs().add(run)) {
      run = new Run(run.timestamp() + in.varint(), run.lastLsn() + in.varint(), in.varint());
    }
    return page;
  }
}
