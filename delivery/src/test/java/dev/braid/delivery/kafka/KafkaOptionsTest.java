package dev.braid.delivery.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.braid.core.BraidException;
import dev.braid.delivery.Options;
import dev.braid.delivery.Outputs;
import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Building an output reaches no broker. */
class KafkaOptionsTest {
  private static Options sql(String name, String value) {
    return Options.ofSql(Map.of("BROKERS", "127.0.0.1:1", "TOPIC", "t")).with(name, value);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      BROKERS | user:hunter2@127.0.0.1:1 | not given as HOST:PORT
      BROKERS | 127.0.0.1 | not given as HOST:PORT
      TOPIC | a b | no name that a topic can have
      TOPIC | _braid_positions | no name that a topic can have
      FORMAT | avro | one of json, debezium
      enable.idempotence | false | Braid sets it
      acks | 1 | ACKS is not supported
      transactional.id | mine | Braid sets it
      isolation.level | read_uncommitted | Braid sets it
      security.protocl | SSL | Did you mean "security.protocol"
      linger.ms | hunter2 | Give a value of type LONG
      ssl.keystore.location | hunter2.jks | cannot be given in SQL
      sasl.login.class | hunter2.Login | cannot be given in SQL
      config.providers | hunter2 | cannot be given in SQL
      security.protocol | SASL_SSL | sasl.jaas.config must be
      sasl.jaas.config | hunter2.LoginModule required username="a" password="b"; | sasl.jaas.config must be
      """)
  void aWrongOptionIsRefusedByNameWithoutItsValue(String name, String value, String message) {
    assertThatThrownBy(() -> Outputs.of(sql(name, value)))
        .isInstanceOf(BraidException.class)
        .hasMessageContaining(message)
        .hasMessageNotContaining("hunter2");
  }

  @Test
  void aRelayNamesFilesAndShowsNoSettingInItsTarget() {
    assertThat(
            Outputs.to(
                    "kafka://127.0.0.1:1, [::1]:2/shop.{table}",
                    Map.of("ssl.keystore.location", "mine.jks"))
                .target())
        .isEqualTo("kafka://127.0.0.1:1,[::1]:2/shop.{table}");
    assertThat(
            Outputs.to("changefeed:kafka://127.0.0.1:1?topic_prefix=a.", Map.of("updated", ""))
                .target())
        .isEqualTo("kafka://127.0.0.1:1?topic_prefix=a.");
  }

  @ParameterizedTest
  @ValueSource(strings = {"kafka://127.0.0.1:1/t", "changefeed:kafka://127.0.0.1:1"})
  void withoutKafkasClientTheDependencyIsNamed(String target) throws Exception {
    List<URL> rest = new ArrayList<>();
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      if (!Path.of(entry).getFileName().toString().startsWith("kafka")) {
        rest.add(Path.of(entry).toUri().toURL());
      }
    }
    try (URLClassLoader loader =
        new URLClassLoader(rest.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
      assertThatThrownBy(
              () ->
                  loader
                      .loadClass(Outputs.class.getName())
                      .getMethod("to", String.class, Map.class)
                      .invoke(null, target, Map.of()))
          .cause()
          .hasMessageContaining("org.apache.kafka:kafka-clients");
    }
  }
}
