package dev.braid.engine.database;

import static dev.braid.engine.database.Sandbox.T;
import static dev.braid.engine.database.Sandbox.read;
import static dev.braid.engine.database.Sandbox.together;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import dev.braid.core.Row;
import dev.braid.core.event.PackedEvent;
import dev.braid.core.lineage.Cursor;
import dev.braid.core.lineage.Partition;
import dev.braid.core.lineage.Topology;
import dev.braid.core.source.Feed;
import dev.braid.core.source.Page;
import dev.braid.engine.commit.Transaction;
import dev.braid.engine.error.EngineException;
import dev.braid.engine.row.TableRow;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Transfers between accounts, under splits and merges, against a reader that keeps a copy. */
class ConcurrentModelTest {
  private static final int ACCOUNTS = 12;
  private static final int WRITERS = 4;
  private static final int TRANSFERS = 150;

  private final AtomicInteger writing = new AtomicInteger(WRITERS);
  private final AtomicInteger acknowledged = new AtomicInteger();
  private final List<PackedEvent> followed = new ArrayList<>();

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  @Timeout(120)
  void theLogIsOneSerialHistoryOfTheAcknowledgedCommits(int seed, @TempDir Path directory) {
    try (Sandbox box = new Sandbox(directory)) {
      box.create(T, Map.of("SALT_BUCKETS", "" + seed % 3));
      together(
          WRITERS + 2,
          thread -> {
            Random random = new Random(31L * seed + thread);
            switch (thread) {
              case WRITERS -> repartition(box, random);
              case WRITERS + 1 -> follow(box, random);
              default -> write(box, random);
            }
          });

      assertThat(followed).isEqualTo(box.events(T));
      assertThat(box.replayed(T)).isEqualTo(box.rows(T));
      assertThat(followed)
          .extracting(PackedEvent::lsn)
          .isEqualTo(LongStream.rangeClosed(1, 2L * acknowledged.get()).boxed().toList());
      assertThat(followed.stream().map(PackedEvent::timestamp).distinct().toList())
          .isSorted()
          .hasSize(acknowledged.get());
      for (List<PackedEvent> commit : Lists.partition(followed, 2)) {
        assertThat(
                commit.stream()
                    .mapToLong(event -> balance(event.after()) - balance(event.before()))
                    .sum())
            .isZero();
      }
      Topology topology = new Topology(box.partitions(T));
      for (PackedEvent event : followed) {
        Partition partition = topology.find(event.partitionId());
        String key =
            HexFormat.of()
                .formatHex(box.table(T).keys().salted(box.keyOf(T, event.key().getLong("K"))));
        assertThat(event.timestamp().toInstant())
            .isAfterOrEqualTo(partition.start())
            .isBefore(partition.isClosed() ? partition.end() : Instant.MAX);
        assertThat(key)
            .isGreaterThanOrEqualTo(partition.startKey())
            .isLessThan(partition.endKey().isEmpty() ? "g" : partition.endKey());
      }
    }
  }

  private static long balance(Row account) {
    return account == null ? 0 : account.getLong("B");
  }

  private void write(Sandbox box, Random random) {
    try {
      for (int i = 0; i < TRANSFERS; i++) {
        int from = random.nextInt(ACCOUNTS);
        int to = (from + 1 + random.nextInt(ACCOUNTS - 1)) % ACCOUNTS;
        Consumer<Transaction> transfer =
            transaction -> {
              add(box, transaction, from, -1);
              add(box, transaction, to, 1);
            };
        if (random.nextBoolean()) {
          box.commit(transfer);
        } else if (!tryOnce(box.db.begin(), transfer)) {
          continue;
        }
        acknowledged.incrementAndGet();
        box.pass(Duration.ofMillis(random.nextInt(5) - 1));
      }
    } finally {
      writing.decrementAndGet();
    }
  }

  private static boolean tryOnce(Transaction transaction, Consumer<Transaction> transfer) {
    transfer.accept(transaction);
    try {
      transaction.commit();
      return true;
    } catch (EngineException e) {
      assertThat(e.sqlState()).isEqualTo("40001");
      return false;
    }
  }

  /** An account that comes to nothing is deleted, so rows come and go. */
  private static void add(Sandbox box, Transaction transaction, int account, long amount) {
    TableRow row = box.get(transaction, account);
    long balance = (row == null ? 0 : (Long) row.get(2)) + amount;
    if (balance == 0) {
      transaction.delete(box.table(T), box.keyOf(T, account));
    } else {
      box.upsert(transaction, T, account, "account", balance);
    }
  }

  private void repartition(Sandbox box, Random random) {
    Set<Integer> boundaries = new HashSet<>();
    while (writing.get() > 0) {
      int key = 1 + random.nextInt(ACCOUNTS - 1);
      if (boundaries.remove(key)) {
        box.db.merge(T, List.of(key - 1), List.of(key));
      } else {
        box.db.split(T, List.of(key));
        boundaries.add(key);
      }
      assertThat(
              box.rows(T).stream()
                  .mapToLong(row -> Long.parseLong(row.substring(row.lastIndexOf(' ') + 1)))
                  .sum())
          .isZero();
    }
  }

  /** A commit at or below a resolved timestamp that was already given would be missed here. */
  private void follow(Sandbox box, Random random) {
    try {
      Feed feed = box.feed(T);
      Cursor cursor = feed.earliest();
      boolean done = false;
      while (!done) {
        boolean quiet = writing.get() == 0;
        int due = 2 * acknowledged.get();
        Page page = feed.read(read(cursor, random.nextInt(2000), Partition.ALL));
        followed.addAll(page.events());
        assertThat(page.next()).isGreaterThanOrEqualTo(cursor);
        assertThat(followed).hasSizeGreaterThanOrEqualTo(page.caughtUp() ? due : 0);
        cursor = page.next();
        done = quiet && page.caughtUp();
      }
    } catch (SQLException e) {
      throw new AssertionError(e);
    }
  }
}
