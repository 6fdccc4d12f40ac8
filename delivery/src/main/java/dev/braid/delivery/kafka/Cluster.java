package dev.braid.delivery.kafka;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.braid.delivery.Shift;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.jspecify.annotations.Nullable;

/** Describes and creates topics. Calls block, but no longer than the shift lasts. */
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
          end(new TopicPartition(topic.name(), partition));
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

  /** The offset after a partition's last record, also if that is in an open transaction. */
  @CanIgnoreReturnValue
  long end(TopicPartition partition) throws InterruptedException {
    return await(
            admin.listOffsets(Map.of(partition, OffsetSpec.latest())).partitionResult(partition))
        .offset();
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
