package dev.braid.delivery.changefeed;

import static dev.braid.delivery.kafka.Deliveries.drain;
import static dev.braid.reactor.TestDatabase.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.braid.core.ChangeEvent;
import dev.braid.core.Origin;
import dev.braid.core.Position;
import dev.braid.core.Start;
import dev.braid.core.Transaction;
import dev.braid.delivery.Delivery;
import dev.braid.delivery.kafka.Broker;
import dev.braid.delivery.kafka.Deliveries;
import dev.braid.reactor.Braid;
import dev.braid.reactor.ChangeStream;
import dev.braid.reactor.TestDatabase;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.StreamSupport;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(120)
class ChangefeedReaderTest {
  private static final int ACCOUNTS = 20;

  private final String prefix = Broker.newName();
  private final Changefeed feed =
      Changefeed.into("kafka://" + Broker.ADDRESS + "?topic_prefix=" + prefix)
          .with(Map.of("updated", "", "resolved", "1ms"));
  private final ChangefeedReader orders = ChangefeedReader.of(Broker.ADDRESS, prefix + "ORDERS");
  private final TestDatabase db = new TestDatabase();
  private final Braid braid = Braid.connect(db.url);

  @AfterEach
  void close() {
    braid.close();
    db.close();
  }

  private static List<Transaction> take(int count, ChangefeedReader reader) {
    return reader.transactions().take(count).collectList().block(PATIENCE);
  }

  private static List<List<String>> ids(List<Transaction> transactions) {
    return transactions.stream()
        .map(
            transaction ->
                StreamSupport.stream(transaction.changes().spliterator(), false)
                    .map(ChangeEvent::id)
                    .sorted()
                    .toList())
        .toList();
  }

  private List<Transaction> atSource(String stream) {
    return braid.stream(stream).untilNow().transactions().collectList().block();
  }

  /** Sends records again to their partitions, in any order. */
  private void repeat(String topic, Random random) {
    List<ConsumerRecord<byte[], byte[]>> records = Broker.committed(topic);
    Collections.shuffle(records, random);
    try (KafkaProducer<byte[], byte[]> producer = Broker.producer(Map.of())) {
      records.forEach(
          record -> {
            var unused =
                producer.send(
                    new ProducerRecord<>(
                        topic, record.partition(), record.key(), record.value(), record.headers()));
          });
    }
  }

  @Test
  void theBanksTotalNeverChangesThroughRepeatsSplitsAndATableThatJoins() {
    Random random = new Random(8);
    db.run("CREATE TABLE accounts (id BIGINT PRIMARY KEY, balance BIGINT)");
    IntStream.range(0, ACCOUNTS)
        .forEach(id -> db.run("UPSERT INTO accounts VALUES (" + id + ", 100)"));
    db.run("CREATE CHANGE STREAM bank ON *");
    ChangeStream bank = braid.stream("bank");
    Map<String, Long> balances = new HashMap<>();
    List<Transaction> seen = new CopyOnWriteArrayList<>();
    drain(bank, feed);
    CompletableFuture<?> reading =
        ChangefeedReader.of(Broker.ADDRESS, prefix + "ACCOUNTS")
            .transactions()
            .doOnNext(
                transaction -> {
                  transaction
                      .changes()
                      .forEach(
                          change ->
                              balances.put(
                                  change.table() + change.key(),
                                  change.after().getLong("balance")));
                  assertThat(balances.values().stream().mapToLong(balance -> balance).sum())
                      .isEqualTo(100 * ACCOUNTS);
                  seen.add(transaction);
                })
            .take(301)
            .then()
            .toFuture();

    for (int round = 0; round < 3; round++) {
      try (Delivery delivery = Delivery.start(bank, "relay", feed)) {
        db.run(
            "ALTER TABLE accounts SPLIT AT (" + (5 + 5 * round) + ")",
            "CREATE TABLE vault" + round + " (id BIGINT PRIMARY KEY, balance BIGINT)");
        for (int transfer = 0; transfer < 100; transfer++) {
          int from = random.nextInt(ACCOUNTS);
          db.transaction(
              "UPDATE accounts SET balance = balance - 3 WHERE id = " + from,
              "UPDATE accounts SET balance = balance + 2 WHERE id = "
                  + (from + 1 + random.nextInt(ACCOUNTS - 1)) % ACCOUNTS,
              "INSERT INTO vault" + round + " VALUES (" + transfer + ", 1)");
        }
        Deliveries.awaitDelivered(delivery);
      }
      repeat(prefix + "ACCOUNTS", random);
      if (round == 0) {
        Broker.get(
            Broker.ADMIN
                .createPartitions(Map.of(prefix + "ACCOUNTS", NewPartitions.increaseTo(5)))
                .all());
        db.run("DROP TABLE vault0");
        bank.group("relay").seek(Start.earliest()).block();
      }
    }
    drain(bank, feed);
    reading.join();

    assertThat(seen.get(0).changes())
        .hasSize(ACCOUNTS)
        .allMatch(row -> row.origin() == Origin.SNAPSHOT);
    assertThat(ids(seen.subList(1, 301))).isEqualTo(ids(atSource("bank")));
    assertThat(ids(take(301, orders)))
        .as("a reader that meets all repeats at once")
        .isEqualTo(ids(seen));
  }

  @Test
  void eventsHaveTheValuesAndTheIdentityThatTheSourceGave() throws SQLException {
    db.run(Deliveries.EVERY_TYPE, "CREATE CDC c ON every");
    Deliveries.writeEveryType(db);
    db.run(
        "ALTER TABLE every ADD more VARCHAR",
        "UPDATE every SET b = false, more = 'x'",
        "DELETE FROM every");
    drain(braid.stream("c"), feed.with(Map.of("diff", "", "initial_scan", "no")));

    Function<Transaction, List<Object>> all =
        transaction -> {
          ChangeEvent event = Iterables.getOnlyElement(transaction.changes());
          return Arrays.asList(
              transaction.position(),
              event.id(),
              event.lsn(),
              event.operation(),
              event.partitionId(),
              event.schema(),
              event.key(),
              event.before(),
              event.after(),
              event.changed());
        };
    assertThat(take(3, ChangefeedReader.of(Broker.ADDRESS, prefix + "EVERY")))
        .map(all)
        .isEqualTo(Lists.transform(atSource("c"), all::apply));
  }

  @Test
  void itResumesAfterAnyPositionAndNoticesWhatKafkaHasDeleted() {
    Broker.create(prefix + "ORDERS", 1, Map.of());
    Changefeed changes = feed.with(Map.of("initial_scan", "no"));
    db.writeRange(0, 300, 1);
    db.run("DELETE FROM orders WHERE id = 1");
    drain(braid.stream("orders_cdc"), changes);
    db.writeRange(300, 600, 1);
    db.write(2);
    drain(braid.stream("orders_cdc"), changes);
    List<Transaction> all = atSource("orders_cdc");
    for (int done = 1; done < 4; done++) {
      assertThat(ids(take(4 - done, orders.after(all.get(done - 1).position()))))
          .isEqualTo(ids(all.subList(done, 4)));
    }

    Broker.get(
        Broker.ADMIN
            .deleteRecords(
                Map.of(new TopicPartition(prefix + "ORDERS", 0), RecordsToDelete.beforeOffset(100)))
            .all());
    db.write(3);
    drain(braid.stream("orders_cdc"), changes);
    assertThat(take(1, orders).get(0).timestamp())
        .as("the first that is whole")
        .isGreaterThan(all.get(0).timestamp());
    Position start = braid.stream("orders_cdc").position().block();
    assertThatThrownBy(() -> take(1, orders.after(start)))
        .hasMessageContaining("Kafka has deleted messages of " + prefix + "ORDERS-0");
  }

  @Test
  void aScanThatIsLargerThanMemoryAndComesTwiceIsOneTransaction() {
    db.writeRange(0, 200, 100_000);
    drain(braid.stream("orders_cdc"), feed.with(Map.of("resolved", "1h")));
    List<ConsumerRecord<byte[], byte[]>> records = Broker.committed(prefix + "ORDERS");

    Broker.get(Broker.ADMIN.deleteTopics(List.of(prefix + "ORDERS")).all());
    Broker.create(prefix + "ORDERS", 3, Map.of());
    try (KafkaProducer<byte[], byte[]> producer = Broker.producer(Map.of())) {
      for (ConsumerRecord<byte[], byte[]> record :
          Iterables.concat(
              Iterables.filter(records, row -> row.key() != null && row.offset() % 4 == 0),
              records)) {
        var unused =
            producer.send(
                new ProducerRecord<>(
                    record.topic(),
                    record.partition(),
                    record.key(),
                    record.value(),
                    record.headers()));
      }
    }

    assertThat(take(1, orders).get(0).changes())
        .map(TestDatabase::id)
        .containsExactlyInAnyOrderElementsOf(LongStream.range(0, 200).boxed().toList());
  }

  @Test
  void topicsThatCannotGiveWholeTransactionsAreRefused() {
    db.write(1);
    drain(
        braid.stream("orders_cdc"),
        Changefeed.into("kafka://" + Broker.ADDRESS + "?topic_prefix=" + prefix + "plain."));
    Broker.create(prefix + "ORDERS", 1, Map.of("cleanup.policy", "compact"));
    db.run("CREATE CHANGE STREAM s ON orders");
    drain(braid.stream("s"), feed);

    assertThatThrownBy(
            () ->
                ChangefeedReader.of(Broker.ADDRESS, prefix + "plain.ORDERS")
                    .transactions()
                    .blockFirst(PATIENCE))
        .hasMessageContaining("has both updated and resolved");
    assertThatThrownBy(() -> take(1, orders)).hasMessageContaining("is compacted");
    Position foreign = braid.stream("orders_cdc").position().block();
    assertThatThrownBy(() -> take(1, orders.after(foreign)))
        .hasMessageContaining("of another changefeed");
  }
}
