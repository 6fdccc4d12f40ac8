package dev.braid.delivery.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import dev.braid.reactor.ManualPage;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class KafkaPagesTest {
  private static final String IMPORTS =
      "import dev.braid.delivery.*; import dev.braid.delivery.kafka.*; import dev.braid.delivery.changefeed.*;";

  private static void run(String page, Path directory) throws Exception {
    ManualPage.run(
        Files.readString(Path.of("..", "docs", page)).replace("localhost:9092", Broker.ADDRESS),
        IMPORTS,
        directory);
  }

  @Test
  void thePageOnKafkaRuns(@TempDir Path directory) throws Exception {
    run("kafka.md", directory);
    assertThat(Broker.committed("shop.ORDERS")).hasSize(1);
  }

  @Test
  void thePageOnChangefeedsRuns(@TempDir Path directory) throws Exception {
    run("changefeeds.md", directory);
    assertThat(Broker.committed("USERS"))
        .map(record -> Broker.text(record.value()))
        .containsExactlyInAnyOrder("{\"id\":1,\"name\":\"Carl\"}", "{\"id\":2,\"name\":\"Petee\"}");
  }
}
