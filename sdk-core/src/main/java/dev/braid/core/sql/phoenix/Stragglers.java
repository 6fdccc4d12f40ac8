package dev.braid.core.sql.phoenix;

import com.google.common.collect.Streams;
import com.google.common.graph.SuccessorsFunction;
import com.google.common.graph.Traverser;
import dev.braid.core.Operation;
import dev.braid.core.event.PackedEvent;
import dev.braid.core.lineage.Cursor;
import dev.braid.core.lineage.Partition;
import dev.braid.core.source.Page;
import dev.braid.core.sql.phoenix.bookmark.Bookmark;
import dev.braid.core.sql.phoenix.bookmark.Bookmark.Rereading;
import dev.braid.core.sql.phoenix.bookmark.Mark;
import dev.braid.core.sql.phoenix.survey.Survey;
import dev.braid.core.sql.phoenix.table.KeyFilter;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;

/**
 * Delivers the stragglers of a rereading, each followed again by its row's newer events, so that
 * the last event of a row is its newest.
 *
 * <p>The rows of a drained partition belong to its descendants, whose readers may deliver a newer
 * event while our page is being handled. So the cursor stays before such a page until a later read
 * finds that its rows have nothing newer.
 */
final class Stragglers {
  private final Visit visit;
  private final Cursor after;

  /**
   * A page of stragglers that a descendant may have overtaken.
   *
   * @param rows by key hash, the time of the last event that the row got from us
   * @param then where to go on from once none has
   */
  record Unconfirmed(Map<Long, Long> rows, KeyFilter keys, Bookmark then) {}

  Stragglers(Visit visit) {
    this.visit = visit;
    this.after = visit.read().after();
  }

  Page next(Bookmark at, Rereading rereading) throws SQLException {
    Trail trail = visit.trail();
    Bookmark stay = at.with(at.ledger(), rereading.next(rereading.at()));
    if (trail.unconfirmed != null) {
      return confirm(trail.unconfirmed, stay);
    }
    Survey survey = visit.surveyor().fresh(visit.sql());
    if (rereading.at().done() < visit.timing().expired(survey.now())) {
      throw visit.expired(rereading.at().done(), survey.now());
    }
    EventScanner.Batch batch =
        visit.batch(rereading.at(), rereading.to(), visit.read().maxBytes() / 2);
    List<PackedEvent> passed =
        batch.events().stream()
            .filter(event -> !rereading.expiriesOnly() || event.operation() == Operation.TTL_DELETE)
            .toList();
    Bookmark then =
        at.with(at.ledger().count(passed), batch.exhausted() ? null : rereading.next(batch.end()));
    List<PackedEvent> stragglers = passed.stream().filter(trail.delivered.test().negate()).toList();
    if (stragglers.isEmpty()) {
      return page(List.of(), then);
    }
    Map<Long, Long> rows = new HashMap<>();
    stragglers.forEach(event -> rows.merge(event.keyHash(), Mark.time(event), Math::min));
    KeyFilter keys = KeyFilter.around(stragglers);
    Replay replay = new Replay(rows);
    replay.scan(List.of(visit.partition()), at.head().reach(), keys);
    if (after.isDrained()) {
      replay.scan(descendants(survey), Math.min(settled(survey), visit.upTo()), keys);
    }
    List<PackedEvent> events =
        Stream.concat(stragglers.stream(), replay.events()).distinct().toList();
    if (!after.isDrained()) {
      return page(events, then);
    }
    trail.unconfirmed = new Unconfirmed(newest(events), keys, then);
    return page(events, stay);
  }

  private Page confirm(Unconfirmed last, Bookmark stay) throws SQLException {
    Survey survey = visit.surveyor().fresh(visit.sql());
    Replay replay = new Replay(last.rows());
    replay.scan(descendants(survey), visit.upTo(), last.keys());
    // No reader has delivered an event that has not settled, so one that has such an event will end
    // well.
    Map<Long, Long> newest = newest(replay.events().toList());
    newest.values().removeIf(time -> time > settled(survey));
    List<PackedEvent> events =
        replay.events().filter(event -> newest.containsKey(event.keyHash())).toList();
    visit.trail().unconfirmed =
        events.isEmpty() ? null : new Unconfirmed(newest, last.keys(), last.then());
    return page(events, events.isEmpty() ? last.then() : stay);
  }

  private long settled(Survey survey) {
    return survey.now() - visit.timing().settle();
  }

  private List<String> descendants(Survey survey) {
    SuccessorsFunction<String> children =
        id -> survey.topology().children(id).stream().map(Partition::id).toList();
    return Streams.stream(Traverser.forGraph(children).breadthFirst(visit.partition()))
        .skip(1)
        .filter(survey.stored()::contains)
        .toList();
  }

  private static Map<Long, Long> newest(List<PackedEvent> events) {
    Map<Long, Long> rows = new HashMap<>();
    events.forEach(event -> rows.merge(event.keyHash(), Mark.time(event), Math::max));
    return rows;
  }

  /**
   * A reader that stops inside the page gets all of it again, since a straggler must not come last.
   */
  private Page page(List<PackedEvent> events, Bookmark next) {
    return new Page(
        events.stream()
            .sorted(Comparator.comparing(PackedEvent::timestamp))
            .map(PackedEvent::late)
            .toList(),
        index -> after,
        next.in(after),
        false,
        List.of(),
        0);
  }

  /** The newer events of some rows. Once they fill half a page, only each row's newest is added. */
  private final class Replay {
    private final Map<Long, Long> rows;
    private final List<PackedEvent> whole = new ArrayList<>();
    private final Map<Long, PackedEvent> overflow = new HashMap<>();
    private long room = visit.read().maxBytes() / 2;

    Replay(Map<Long, Long> rows) {
      this.rows = rows;
    }

    void scan(List<String> partitions, long to, KeyFilter keys) throws SQLException {
      long from = Collections.min(rows.values());
      for (String partition : partitions) {
        visit.scanner().forEach(partition, from, to, keys, this::add);
      }
    }

    private void add(PackedEvent event) {
      long row = event.keyHash();
      if (Mark.time(event) <= rows.getOrDefault(row, Long.MAX_VALUE)) {
        return;
      }
      if (room > 0) {
        whole.add(event);
        room -= event.weight();
      } else {
        overflow.merge(
            row, event, BinaryOperator.maxBy(Comparator.comparing(PackedEvent::timestamp)));
      }
    }

    Stream<PackedEvent> events() {
      return Stream.concat(whole.stream(), overflow.values().stream());
    }
  }
}
