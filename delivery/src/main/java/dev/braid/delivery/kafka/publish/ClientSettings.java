package dev.braid.delivery.kafka.publish;

import dev.braid.core.delivery.DeliveryProvider.WrongOption;
import dev.braid.core.schema.Spelling;
import dev.braid.delivery.Options;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigException;

/**
 * Which settings pass through to Kafka's clients. No message shows a value, which may be a secret.
 */
final class ClientSettings {
  private static final Pattern OURS =
      Pattern.compile(
          "bootstrap\\..*|transactional\\.id|transaction\\.two\\.phase.*|enable\\.(idempotence|auto\\.commit)|(key|value)\\.(de)?serializer|isolation\\.level|auto\\.offset\\.reset|allow\\.auto\\.create\\.topics|group\\..*|partitioner\\..*|interceptor\\.classes");

  /** None of these names a file, a class or a URL. */
  private static final Pattern FROM_SQL =
      Pattern.compile(
          "security\\.protocol|sasl\\.(mechanism|jaas\\.config)|ssl\\.(truststore\\.(type|certificates)|keystore\\.(type|key|certificate\\.chain)|key\\.password|protocol|enabled\\.protocols|cipher\\.suites|endpoint\\.identification\\.algorithm)|client\\.(id|rack|dns\\.lookup)|compression\\..*|batch\\.size|.*\\.ms");

  private static final Pattern PASSWORD_LOGIN =
      Pattern.compile(
          "\\s*org\\.apache\\.kafka\\.common\\.security\\.(?:plain\\.Plain|scram\\.Scram)LoginModule\\s+required(?:\\s+(?:username|password|tokenauth)\\s*=\\s*(?:\"(?:[^\"\\\\\\r\\n]|\\\\.)*+\"|'(?:[^'\\\\\\r\\n]|\\\\.)*+'|\\p{Alpha}[\\w-]*+)){2,3}\\s*;\\s*");

  private static final Map<String, ConfigDef.ConfigKey> KNOWN = known();

  private ClientSettings() {}

  private static Map<String, ConfigDef.ConfigKey> known() {
    Map<String, ConfigDef.ConfigKey> keys =
        new TreeMap<>(AdminClientConfig.configDef().configKeys());
    keys.putAll(ConsumerConfig.configDef().configKeys());
    keys.putAll(ProducerConfig.configDef().configKeys());
    return keys;
  }

  static void check(Options options) {
    Map<String, String> settings = options.settings();
    // A plug-in reads settings of its own, and a provider fills values in.
    boolean pluggedIn =
        options.isTrusted()
            && settings.keySet().stream()
                .anyMatch(
                    name ->
                        name.endsWith(".class")
                            || name.equals("config.providers")
                            || name.equals("metric.reporters"));
    settings.forEach(
        (name, value) -> {
          if (OURS.matcher(name).matches()) {
            throw new WrongOption(
                name,
                "The setting "
                    + name
                    + " cannot be given: Braid sets it, to deliver each change once and in order. Leave it out.");
          }
          if (!pluggedIn) {
            check(name, value, options.isTrusted());
          }
        });
    boolean sasl =
        settings
            .getOrDefault("security.protocol", "")
            .strip()
            .toUpperCase(Locale.ROOT)
            .startsWith("SASL");
    // With none given, the client would log in as this process does.
    if (!options.isTrusted()
        && (sasl || settings.containsKey("sasl.jaas.config"))
        && !PASSWORD_LOGIN.matcher(settings.getOrDefault("sasl.jaas.config", "")).matches()) {
      throw new WrongOption(
          "sasl.jaas.config",
          "In SQL, sasl.jaas.config must be Kafka's PlainLoginModule or ScramLoginModule, as in: org.apache.kafka.common.security.plain.PlainLoginModule required username=\"NAME\" password=\"PASSWORD\"; For another login, deliver with braid relay or from Java.");
    }
  }

  private static void check(String name, String value, boolean trusted) {
    ConfigDef.ConfigKey key = KNOWN.get(name);
    if (key == null) {
      throw new WrongOption(
          name,
          "Kafka's clients have no setting "
              + name
              + "."
              + Spelling.advice(name, List.copyOf(KNOWN.keySet())));
    }
    if (!trusted && !FROM_SQL.matcher(name).matches()) {
      throw new WrongOption(
          name,
          "The setting "
              + name
              + " cannot be given in SQL, which may not name this machine's files or classes, nor size its buffers. Give certificates as PEM text, or deliver with braid relay or from Java.");
    }
    try {
      Object parsed = ConfigDef.parseType(name, value, key.type);
      if (key.validator != null) {
        key.validator.ensureValid(name, parsed);
      }
    } catch (ConfigException e) {
      throw new WrongOption(
          name,
          "The setting "
              + name
              + " has a value that it cannot take. Give a value of type "
              + key.type
              + (key.validator == null ? "" : ", out of " + key.validator)
              + ".");
    }
  }
}
