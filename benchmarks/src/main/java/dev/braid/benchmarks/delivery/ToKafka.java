package dev.braid.benchmarks.delivery;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import dev.braid.benchmarks.measure.Report;
import dev.braid.benchmarks.measure.Samples;
import dev.braid.benchmarks.workload.Order;
import dev.braid.benchmarks.workload.Orders;
import dev.braid.benchmarks.workload.Tally;
import dev.braid.delivery.Delivery;
import dev.braid.delivery.kafka.Kafka;
import dev.braid.reactor.Braid;
import dev.braid.reactor.ChangeStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.MapperFeature;
import tools.jackson.databind.json.JsonMapper;

/**
 * A delivery from its start until it has finished, beside a transactional producer that has the
 * same records ready in memory. Both have the same buffers and transactions of the same size, and
 * each round's topic is read back.
 */
public final class ToKafka {
  private static final int EVENTS = Report.scaled(1_000_000);
  private static final int PARTITIONS = 4;

  /** After one round, compiling the client and the broker still takes a whole core. */
  private static final int WARM_UPS = 3;

  private static final int TRANSACTION_BYTES = 64 << 20;
  private static final String BRAID = "a delivery to Kafka, exactly once";
  private static final String BARE = "a bare transactional producer, with the same records";

  private static final JsonMapper JSON =
      JsonMapper.builder().enable(MapperFeature.ACCEPT_CASE_INSENSITIVE_PROPERTIES).build();

  private record Event(long lsn, @Nullable Order before, Order after) {}

  private final String address;
  private final Admin admin;
  private final Orders orders;
  private final List<Map.Entry<byte[], byte[]>> records = new ArrayList<>();
  private List<Long> checksums = List.of();

  private ToKafka(String address, Admin admin, Orders orders) {
    this.address = address;
    this.admin = admin;
    this.orders = orders;
  }

  public static void run(String url) throws Exception {
    try (KafkaProcess broker = new KafkaProcess();
        Orders orders = new Orders(url, "orders", true, 1);
        Braid braid = Braid.connect(url)) {
      orders.write(EVENTS);
      try (Admin admin = Admin.create(Map.of("bootstrap.servers", broker.address))) {
        ToKafka benchmark = new ToKafka(broker.address, admin, orders);
        ChangeStream stream = braid.stream(orders.stream).untilNow();
        Map<String, Samples> rates =
            Report.inTurn(
                ImmutableMap.<String, Callable<Double>>of(
                    BRAID, () -> benchmark.rate(topic -> benchmark.deliver(stream, topic)),
                    BARE, () -> benchmark.rate(benchmark::produce)),
                WARM_UPS);
        rates.forEach((path, samples) -> Report.row(path, "events/s", samples.values()));
        Report.row(
            "the delivery's median as a share of that",
            "%",
            List.of(
                100
                    * requireNonNull(rates.get(BRAID)).median()
                    / requireNonNull(rates.get(BARE)).median()));
      }
    }
  }

  private double rate(Consumer<String> sender) throws Exception {
    String topic = UUID.randomUUID().toString();
    admin.createTopics(List.of(new NewTopic(topic, PARTITIONS, (short) 1))).all().get();
    double seconds = Report.seconds(() -> sender.accept(topic));
    check(topic);
    admin.deleteTopics(List.of(topic)).all().get();
    return EVENTS / seconds;
  }

  private void deliver(ChangeStream stream, String topic) {
    try (Delivery delivery = Delivery.start(stream, topic, Kafka.to(address, topic))) {
      delivery.terminated().block();
    }
  }

  private void produce(String topic) {
    Map<String, Object> config =
        Map.of(
            "bootstrap.servers",
            address,
            "transactional.id",
            topic,
            "batch.size",
            256 << 10,
            "buffer.memory",
            48 << 20,
            "max.request.size",
            48 << 20,
            "enable.metrics.push",
            false);
    try (KafkaProducer<byte[], byte[]> producer =
        new KafkaProducer<>(config, new ByteArraySerializer(), new ByteArraySerializer())) {
      producer.initTransactions();
      for (Iterator<Map.Entry<byte[], byte[]>> rest = records.iterator(); rest.hasNext(); ) {
        producer.beginTransaction();
        for (long bytes = 0; bytes < TRANSACTION_BYTES && rest.hasNext(); ) {
          Map.Entry<byte[], byte[]> record = rest.next();
          bytes += record.getKey().length + record.getValue().length;
          var unused =
              producer.send(new ProducerRecord<>(topic, record.getKey(), record.getValue()));
        }
        producer.commitTransaction();
      }
    }
  }

  /**
   * The first topic is held to what was written, and gives the bare producer its records. Each
   * later one must have the same bytes in the same order.
   */
  private void check(String topic) throws ExecutionException, InterruptedException {
    boolean first = records.isEmpty();
    List<TopicPartition> partitions =
        IntStream.range(0, PARTITIONS)
            .mapToObj(number -> new TopicPartition(topic, number))
            .toList();
    var ends =
        admin.listOffsets(Maps.toMap(partitions, partition -> OffsetSpec.latest())).all().get();
    List<CRC32C> sums = Stream.generate(CRC32C::new).limit(PARTITIONS).toList();
    try (KafkaConsumer<byte[], byte[]> consumer =
        new KafkaConsumer<>(
            Map.of(
                "bootstrap.servers",
                address,
                "isolation.level",
                "read_committed",
                "fetch.max.wait.ms",
                10),
            new ByteArrayDeserializer(),
            new ByteArrayDeserializer())) {
      consumer.assign(partitions);
      consumer.seekToBeginning(partitions);
      while (ends.entrySet().stream()
          .anyMatch(end -> consumer.position(end.getKey()) < end.getValue().offset())) {
        for (ConsumerRecord<byte[], byte[]> record : consumer.poll(Duration.ofMillis(10))) {
          sums.get(record.partition()).update(record.key());
          sums.get(record.partition()).update(record.value());
          if (first) {
            records.add(Map.entry(record.key(), record.value()));
          }
        }
      }
    }
    List<Long> found = sums.stream().map(CRC32C::getValue).toList();
    if (first) {
      checksums = found;
      requireWritten();
    }
    checkState(
        found.equals(checksums), "The topic's records differ from those of the first round.");
  }

  /** The bare producer gets them in the order of their commits, as the delivery does. */
  private void requireWritten() {
    Tally tally = new Tally(true);
    SortedMap<Long, Map.Entry<byte[], byte[]>> byLsn = new TreeMap<>();
    for (Map.Entry<byte[], byte[]> record : records) {
      Event event = JSON.readValue(record.getValue(), Event.class);
      tally.add(event.before(), event.after());
      byLsn.put(event.lsn(), record);
    }
    tally.requireSame(orders.written);
    records.clear();
    byLsn
        .values()
        .forEach(
            record -> records.add(Map.entry(record.getKey().clone(), record.getValue().clone())));
  }
}
