package dev.braid.delivery.kafka.publish;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.braid.delivery.Outage;
import dev.braid.delivery.Shift;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.DescribeProducersResult;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.ProducerState;
import org.apache.kafka.clients.admin.TransactionDescription;
import org.apache.kafka.clients.admin.TransactionState;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.jspecify.annotations.Nullable;

/**
 * Asks a cluster about topics and transactions, and creates topics. Calls block, but no longer than
 * the shift lasts.
 */
final class Cluster implements AutoCloseable {
  private static final Duration PAUSE = Duration.ofMillis(20);
  private static final int MOST_PAUSES = 250;

  private final Admin admin;
  private final CompletableFuture<@Nullable Void> over = new CompletableFuture<>();
  private volatile CompletableFuture<?> awaited = over;

  Cluster(Brokers brokers, Shift shift) {
    admin = Admin.create(brokers.admin());
    shift.whenOver(
        () -> {
          over.complete(null);
          awaited.cancel(false);
        });
  }

  /** Describes a topic, which it first creates if it is missing. */
  Topic require(NewTopic wanted) throws InterruptedException {
    for (int tries = 0; ; tries++) {
      try {
        Topic topic = describe(wanted.name());
        // A partition with no leader yet may refuse a producer's first batch and take its second,
        // which stalls it. Asking for the end waits for the leader.
        for (int partition = 0; tries > 0 && partition < topic.partitions(); partition++) {
          end(new TopicPartition(topic.name(), partition), IsolationLevel.READ_UNCOMMITTED);
        }
        return topic;
      } catch (UnknownTopicOrPartitionException e) {
        if (tries == 0) {
          create(wanted);
        } else if (tries > MOST_PAUSES) {
          throw e;
        }
        // Brokers learn of a new topic a moment after it is made.
        Thread.sleep(PAUSE.toMillis());
      }
    }
  }

  /** Describes a topic; null if it is missing. */
  private @Nullable Topic find(String name) throws InterruptedException {
    try {
      return describe(name);
    } catch (UnknownTopicOrPartitionException e) {
      return null;
    }
  }

  /** The offset after the last of a partition's records that such a reader can get now. */
  @CanIgnoreReturnValue
  long end(TopicPartition partition, IsolationLevel isolation) throws InterruptedException {
    return await(
            admin
                .listOffsets(
                    Map.of(partition, OffsetSpec.latest()), new ListOffsetsOptions(isolation))
                .partitionResult(partition))
        .offset();
  }

  /**
   * Finds where a producer that has just been fenced still has a transaction open, with the offset
   * at which that begins.
   *
   * @throws Outage if one stays open in a topic that the login may not read, as it may be anyone's
   */
  Map<TopicPartition, Long> hanging(String transactionalId, Collection<String> topics)
      throws InterruptedException, Outage {
    List<TopicPartition> partitions = new ArrayList<>();
    for (String name : topics) {
      Topic topic = find(name);
      for (int number = 0; topic != null && number < topic.partitions(); number++) {
        partitions.add(new TopicPartition(name, number));
      }
    }
    DescribeProducersResult answer = admin.describeProducers(partitions);
    Map<TopicPartition, List<ProducerState>> writers = new LinkedHashMap<>();
    Map<TopicPartition, Long> unreadable = new LinkedHashMap<>();
    for (TopicPartition partition : partitions) {
      try {
        writers.put(partition, await(answer.partitionResult(partition)).activeProducers());
      } catch (TopicAuthorizationException e) {
        unreadable.put(partition, end(partition, IsolationLevel.READ_UNCOMMITTED));
      }
    }
    awaitSettled(unreadable);
    // Asked last, so that a successor's transaction is not taken for one that hangs.
    TransactionDescription own =
        await(admin.describeTransactions(List.of(transactionalId)).description(transactionalId));
    Map<TopicPartition, Long> starts = new LinkedHashMap<>();
    if (own.state() == TransactionState.EMPTY) {
      writers.forEach(
          (partition, states) ->
              states.stream()
                  .filter(state -> state.producerId() == own.producerId())
                  .forEach(
                      state ->
                          state
                              .currentTransactionStartOffset()
                              .ifPresent(start -> starts.put(partition, start))));
    }
    return starts;
  }

  /** Returns when no transaction is open before some offsets. */
  private void awaitSettled(Map<TopicPartition, Long> ends) throws InterruptedException, Outage {
    int pauses = 0;
    for (Map.Entry<TopicPartition, Long> end : ends.entrySet()) {
      for (long stable;
          (stable = end(end.getKey(), IsolationLevel.READ_COMMITTED)) < end.getValue(); ) {
        if (++pauses > MOST_PAUSES) {
          throw new Outage(
              "A transaction is open in "
                  + end.getKey()
                  + " from offset "
                  + stable
                  + ", and may be one of this delivery's whose end Kafka has lost. If this lasts, let the login Read that topic, which shows whose it is.",
              Duration.ZERO,
              null);
        }
        Thread.sleep(PAUSE.toMillis());
      }
    }
  }

  private Topic describe(String name) throws InterruptedException {
    int partitions =
        requireNonNull(await(admin.describeTopics(List.of(name)).allTopicNames()).get(name))
            .partitions()
            .size();
    ConfigResource topic = new ConfigResource(ConfigResource.Type.TOPIC, name);
    Config config = requireNonNull(await(admin.describeConfigs(List.of(topic)).all()).get(topic));
    String cleanup = config.get("cleanup.policy").value();
    return new Topic(
        name,
        partitions,
        Integer.parseInt(config.get("max.message.bytes").value()),
        cleanup.contains("compact"),
        cleanup.contains("delete"));
  }

  private void create(NewTopic wanted) throws InterruptedException {
    try {
      await(admin.createTopics(List.of(wanted)).all());
    } catch (TopicExistsException e) {
      // Another delivery was quicker.
    }
  }

  @CanIgnoreReturnValue
  private <T> T await(KafkaFuture<T> answer) throws InterruptedException {
    CompletableFuture<T> future = answer.toCompletionStage().toCompletableFuture().copy();
    awaited = future;
    if (over.isDone()) {
      throw new CancellationException();
    }
    try {
      return future.get();
    } catch (ExecutionException e) {
      throw e.getCause() instanceof KafkaException refusal ? refusal : new KafkaException(e);
    }
  }

  @Override
  public void close() {
    admin.close(Duration.ZERO);
  }
}
