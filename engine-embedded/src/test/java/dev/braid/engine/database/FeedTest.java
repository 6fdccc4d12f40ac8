package dev.braid.engine.database;

import static dev.braid.engine.database.Sandbox.IMAGES;
import static dev.braid.engine.database.Sandbox.T;
import static dev.braid.engine.database.Sandbox.U;
import static dev.braid.engine.database.Sandbox.column;
import static dev.braid.engine.database.Sandbox.read;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.braid.core.BraidException;
import dev.braid.core.StreamReplacedException;
import dev.braid.core.UnknownStreamException;
import dev.braid.core.event.PackedEvent;
import dev.braid.core.lineage.Cursor;
import dev.braid.core.lineage.Partition;
import dev.braid.core.lineage.Topology;
import dev.braid.core.schema.TableName;
import dev.braid.core.schema.TableSchema;
import dev.braid.core.source.ChangeSourceProvider;
import dev.braid.core.source.Feed;
import dev.braid.core.source.Page;
import dev.braid.core.source.Read;
import dev.braid.core.time.Hlc;
import dev.braid.engine.source.EmbeddedSourceProvider;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class FeedTest extends InSandbox {
  private Feed feed;

  @BeforeEach
  void openFeed() throws SQLException {
    box.create(T);
    feed = box.feed(T);
  }

  @Test
  void theProviderIsFoundByServiceLoader() {
    assertThat(ServiceLoader.load(ChangeSourceProvider.class))
        .anyMatch(provider -> provider.accepts(box.url));
    assertThatThrownBy(() -> new EmbeddedSourceProvider().open("jdbc:braid:nope"))
        .isInstanceOf(BraidException.class)
        .hasMessageContaining("jdbc:braid:mem:NAME");
  }

  @Test
  void aWrongNameIsAnsweredWithTheRightOne() {
    for (TableName name : List.of(T, U)) {
      assertThatThrownBy(() -> box.source().open(name, IMAGES))
          .isInstanceOf(UnknownStreamException.class)
          .hasMessageContaining("T_CDC");
    }
  }

  @Test
  void pagesOfAnySizeGiveEachEventAndSchemaChangeOnce() throws SQLException {
    for (int version = 2; version <= 4; version++) {
      box.commit(
          transaction -> IntStream.range(0, 5).forEach(key -> box.upsert(transaction, T, key)));
      db.definitions().addColumns(T, List.of(column("C" + version, "VARCHAR")), false);
    }
    for (int maxBytes : new int[] {0, 200, 350, 1 << 20}) {
      List<PackedEvent> events = new ArrayList<>();
      List<TableSchema> schemas = new ArrayList<>();
      Page page = null;
      while (page == null || !page.caughtUp()) {
        page =
            feed.read(read(page == null ? feed.earliest() : page.next(), maxBytes, Partition.ALL));
        events.addAll(page.events());
        schemas.addAll(page.schemaChanges());
      }
      assertThat(events).isEqualTo(box.events(T));
      assertThat(schemas).extracting(TableSchema::version).containsExactly(2, 3, 4);
    }
  }

  @Test
  void anIdleCursorFollowsTheClockButNeverMovesBackOrPastItsBound() throws SQLException {
    box.put(1);
    Hlc first = feed.now();
    box.put(2);
    box.pass(Duration.ofMinutes(1));

    Page bounded =
        feed.read(
            new Read(
                Map.of(Partition.ALL, Partition.unbounded(Partition.ALL)),
                feed.earliest(),
                first,
                1000));
    assertThat(bounded.events()).hasSize(1);
    assertThat(bounded.next()).isEqualTo(Cursor.after(first));
    assertThat(feed.read(read(bounded.next(), 1000, Partition.ALL)).next().timestamp().toInstant())
        .isEqualTo(db.clock().instant());
    assertThat(feed.read(read(Cursor.after(Hlc.MAX), 1000, Partition.ALL)).next())
        .isEqualTo(Cursor.after(Hlc.MAX));
  }

  @Test
  void topologyAndLineageChangeOnlyWithASplitOrMerge() throws SQLException {
    Topology before = feed.topology();
    long lineage = feed.read(read(feed.earliest(), 1, Partition.ALL)).lineage();
    box.put(1);
    assertThat(feed.topology()).isSameAs(before);

    db.split(T, List.of(5));
    assertThat(feed.topology().open()).hasSize(2);
    assertThat(feed.read(read(feed.earliest(), 1, Partition.ALL)).lineage()).isGreaterThan(lineage);
  }

  @Test
  void listenersHearOfEveryChangeOnceItCanBeRead() {
    box.create(U);
    List<Integer> readable = new ArrayList<>();
    AtomicInteger own = new AtomicInteger();
    AtomicInteger any = new AtomicInteger();
    Runnable stop = feed.watch(() -> readable.add(box.events(T).size()), false);
    feed.watch(own::incrementAndGet, false);
    feed.watch(any::incrementAndGet, true);

    box.put(1);
    stop.run();
    box.commit(transaction -> box.upsert(transaction, U, 1));
    db.split(T, List.of(5));
    db.merge(T, List.of(4), List.of(5));
    db.definitions().addColumns(T, List.of(column("C", "VARCHAR")), false);
    db.definitions().dropTable(T, false);

    assertThat(readable).containsExactly(1);
    assertThat(own).hasValue(5);
    assertThat(any).hasValue(6);
  }

  @Test
  void aFeedOfADroppedStreamFailsEvenIfANamesakeExists() throws SQLException {
    Cursor start = feed.earliest();
    db.definitions().dropCdc("T_CDC", T, false);
    box.capture(T);

    List<Callable<Object>> calls =
        List.of(
            feed::now,
            feed::earliest,
            feed::topology,
            () -> feed.read(read(start, 1, Partition.ALL)));
    calls.forEach(
        call -> assertThatThrownBy(call::call).isInstanceOf(StreamReplacedException.class));
    assertThatThrownBy(() -> feed.hold("group", Hlc.MIN))
        .isInstanceOf(StreamReplacedException.class);
    assertThat(box.feed(T).identity()).isNotEqualTo(feed.identity());
  }
}
