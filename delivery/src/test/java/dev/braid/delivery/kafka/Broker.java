package dev.braid.delivery.kafka;

import static com.google.common.base.Preconditions.checkState;
import static dev.braid.reactor.TestDatabase.waitUntil;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import com.google.common.hash.Hashing;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.braid.delivery.Ports;
import dev.braid.reactor.FaultyProxy;
import java.lang.reflect.Field;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.security.KeyPair;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.ListTransactionsOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TransactionListing;
import org.apache.kafka.clients.admin.TransactionState;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclBindingFilter;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.test.KafkaClusterTestKit;
import org.apache.kafka.common.test.PreboundSocketFactoryManager;
import org.apache.kafka.common.test.TestKitNodes;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.coordinator.transaction.TransactionMetadata;
import org.apache.kafka.metadata.authorizer.StandardAuthorizer;
import org.apache.kafka.server.ServerSocketFactory;
import org.apache.kafka.test.TestSslUtils;

/** The one real broker that this module's tests share. New topics have three partitions. */
public final class Broker {
  public static final String LOGIN =
      "org.apache.kafka.common.security.plain.PlainLoginModule required username=\"relay\" password=\"%s\";";
  public static final String PASSWORD = "right-horse";

  private static final String HOST = "127.0.0.1";
  private static final KeyPair KEYS = call(() -> TestSslUtils.generateKeyPair("EC"));

  /** That of the listener with a login, as PEM. It names the host's address. */
  public static final String CERTIFICATE =
      call(
          () ->
              pem(
                  "CERTIFICATE",
                  new TestSslUtils.CertificateBuilder(2, "SHA256withECDSA")
                      .sanIpAddress(InetAddress.getLoopbackAddress())
                      .generate("CN=broker", KEYS)
                      .getEncoded()));

  private static final Loopback SOCKETS = new Loopback();

  /** A client that begins at this proxy's address stays behind it. */
  public static final FaultyProxy PROXY = new FaultyProxy(SOCKETS.port("PROXIED"), 1);

  private static final KafkaClusterTestKit KIT = start();
  private static final AtomicInteger NAMES = new AtomicInteger();

  public static final String ADDRESS = HOST + ":" + SOCKETS.port("EXTERNAL");
  public static final String SASL_ADDRESS = HOST + ":" + SOCKETS.port("SASL");
  public static final Admin ADMIN =
      Admin.create(
          Map.of(
              "bootstrap.servers",
              ADDRESS,
              "retry.backoff.ms",
              10,
              "reconnect.backoff.max.ms",
              100));

  /** The kit's own would listen on every interface. */
  private static final class Loopback extends PreboundSocketFactoryManager {
    private final Map<String, Integer> ports = new ConcurrentHashMap<>();

    int port(String listener) {
      return ports.computeIfAbsent(listener, name -> Ports.free());
    }

    @Override
    public synchronized int getOrCreatePortForListener(int node, String listener) {
      return port(listener);
    }

    @Override
    public synchronized ServerSocketFactory getOrCreateSocketFactory(int node) {
      return (listener, address, backlog, buffer) ->
          ServerSocketFactory.INSTANCE.openServerSocket(
              listener,
              new InetSocketAddress(InetAddress.getLoopbackAddress(), port(listener)),
              backlog,
              buffer);
    }
  }

  private Broker() {}

  private static <T> T call(Callable<T> maker) {
    try {
      return maker.call();
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
  }

  private static String pem(String kind, byte[] content) {
    return "-----BEGIN "
        + kind
        + "-----\n"
        + Base64.getMimeEncoder().encodeToString(content)
        + "\n-----END "
        + kind
        + "-----\n";
  }

  private static KafkaClusterTestKit start() {
    try {
      KafkaClusterTestKit.Builder builder =
          new KafkaClusterTestKit.Builder(
              new TestKitNodes.Builder()
                  .setBaseDirectory(Files.createTempDirectory("braid-kafka"))
                  .setCombined(true)
                  .setNumBrokerNodes(1)
                  .setNumControllerNodes(1)
                  .build());
      Field sockets = KafkaClusterTestKit.Builder.class.getDeclaredField("socketFactoryManager");
      sockets.setAccessible(true);
      sockets.set(builder, SOCKETS);
      builder
          .setConfigProp(
              "listeners",
              Stream.of("EXTERNAL", "SASL", "PROXIED", "CONTROLLER")
                  .map(name -> name + "://" + HOST + ":" + SOCKETS.port(name))
                  .collect(Collectors.joining(",")))
          .setConfigProp(
              "advertised.listeners",
              "EXTERNAL://%s:%s,SASL://%1$s:%s,PROXIED://%s"
                  .formatted(HOST, SOCKETS.port("EXTERNAL"), SOCKETS.port("SASL"), PROXY.address()))
          .setConfigProp(
              "listener.security.protocol.map",
              "EXTERNAL:PLAINTEXT,PROXIED:PLAINTEXT,SASL:SASL_SSL,CONTROLLER:PLAINTEXT")
          .setConfigProp("sasl.enabled.mechanisms", "PLAIN")
          .setConfigProp(
              "listener.name.sasl.plain.sasl.jaas.config",
              "org.apache.kafka.common.security.plain.PlainLoginModule required user_relay=\""
                  + PASSWORD
                  + "\";")
          .setConfigProp("ssl.keystore.type", "PEM")
          .setConfigProp("ssl.keystore.key", pem("PRIVATE KEY", KEYS.getPrivate().getEncoded()))
          .setConfigProp("ssl.keystore.certificate.chain", CERTIFICATE)
          .setConfigProp("authorizer.class.name", StandardAuthorizer.class.getName())
          .setConfigProp("allow.everyone.if.no.acl.found", "true")
          .setConfigProp("super.users", "User:ANONYMOUS")
          // A controlled shutdown more often has the coordinator see partitions with no leader, and
          // lose their markers.
          .setConfigProp("controlled.shutdown.enable", "false")
          .setConfigProp("num.partitions", "3")
          .setConfigProp("auto.create.topics.enable", "false")
          .setConfigProp("broker.heartbeat.interval.ms", "100")
          .setConfigProp("broker.session.timeout.ms", "2000")
          .setConfigProp("transaction.state.log.num.partitions", "1")
          .setConfigProp("transaction.state.log.replication.factor", "1")
          .setConfigProp("transaction.state.log.min.isr", "1");
      KafkaClusterTestKit kit = builder.build();
      kit.format();
      kit.startup();
      kit.waitForReadyBrokers();

      Runtime.getRuntime().addShutdownHook(new Thread(() -> Utils.closeQuietly(kit, "the broker")));
      return kit;
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
  }

  /** Stops the broker, runs something, and starts the broker again on the same files and ports. */
  public static void restart(Runnable meanwhile) {
    KIT.brokers().values().forEach(broker -> broker.shutdown());
    try {
      meanwhile.run();
    } finally {
      KIT.brokers().values().forEach(broker -> broker.startup());
    }
  }

  /**
   * Has the coordinator write no marker to some topics when the transaction that is open in one
   * ends, as it does to a partition that has no leader just then.
   */
  public static void loseMarkers(String topic, Set<String> lost) {
    TransactionMetadata open =
        Iterables.getOnlyElement(KIT.brokers().values())
            .transactionCoordinator()
            .transactionManager()
            .getTransactionState(writerOf(topic))
            .toOption()
            .get()
            .get()
            .transactionMetadata();
    checkState(
        open.inLock(
            () -> open.topicPartitions().removeIf(partition -> lost.contains(partition.topic()))));
  }

  /** The producer that has a transaction open in a topic. */
  private static String writerOf(String topic) {
    List<String> open =
        get(
                ADMIN
                    .listTransactions(
                        new ListTransactionsOptions()
                            .filterStates(List.of(TransactionState.ONGOING)))
                    .all())
            .stream()
            .map(TransactionListing::transactionalId)
            .toList();
    return Iterables.getOnlyElement(
        Maps.filterValues(
                get(ADMIN.describeTransactions(open).all()),
                transaction ->
                    transaction.topicPartitions().stream()
                        .anyMatch(partition -> partition.topic().equals(topic)))
            .keySet());
  }

  /** The topic of positions of the one delivery that has written to a topic. */
  public static String positionsOf(String topic) {
    String suffix = Hashing.farmHashFingerprint64().hashString(topic, UTF_8).toString();
    return Iterables.getOnlyElement(
        Sets.filter(get(ADMIN.listTopics().names()), name -> name.endsWith(suffix)));
  }

  /** A name that no other test has. */
  public static String newName() {
    return "t" + NAMES.incrementAndGet() + "-";
  }

  public static void create(String topic, int partitions, Map<String, String> config) {
    get(
        ADMIN
            .createTopics(List.of(new NewTopic(topic, partitions, (short) 1).configs(config)))
            .all());
  }

  /** Once a topic has any such right, the login has no others on it. */
  public static void allow(String topic, AclOperation... operations) {
    ResourcePattern resource = new ResourcePattern(ResourceType.TOPIC, topic, PatternType.LITERAL);
    List<AclBinding> rights =
        Stream.of(operations)
            .map(
                operation ->
                    new AccessControlEntry("User:relay", "*", operation, AclPermissionType.ALLOW))
            .map(entry -> new AclBinding(resource, entry))
            .toList();
    get(ADMIN.createAcls(rights).all());
    waitUntil(() -> get(ADMIN.describeAcls(AclBindingFilter.ANY).values()).containsAll(rights));
  }

  public static void configure(String topic, String name, String value) {
    ConfigResource resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
    get(
        ADMIN
            .incrementalAlterConfigs(
                Map.of(
                    resource,
                    List.of(
                        new AlterConfigOp(new ConfigEntry(name, value), AlterConfigOp.OpType.SET))))
            .all());
    waitUntil(
        () ->
            get(ADMIN.describeConfigs(List.of(resource)).all())
                .get(resource)
                .get(name)
                .value()
                .equals(value));
  }

  @CanIgnoreReturnValue
  public static <T> T get(KafkaFuture<T> answer) {
    return answer.toCompletionStage().toCompletableFuture().join();
  }

  public static KafkaProducer<byte[], byte[]> producer(Map<String, Object> more) {
    Map<String, Object> config = new HashMap<>(more);
    config.put("bootstrap.servers", ADDRESS);
    // A new partition may refuse the first batch and take the second, which stalls the producer.
    config.put("max.in.flight.requests.per.connection", 1);
    return new KafkaProducer<>(config, new ByteArraySerializer(), new ByteArraySerializer());
  }

  /** All that is committed in a topic, once every transaction that is open now has ended. */
  public static List<ConsumerRecord<byte[], byte[]>> committed(String topic) {
    return read(topic, "read_committed");
  }

  /** With the records of open and aborted transactions. */
  public static List<ConsumerRecord<byte[], byte[]>> written(String topic) {
    return read(topic, "read_uncommitted");
  }

  private static List<ConsumerRecord<byte[], byte[]>> read(String topic, String isolation) {
    List<ConsumerRecord<byte[], byte[]>> records = new ArrayList<>();
    KafkaConsumer<byte[], byte[]> consumer =
        new KafkaConsumer<>(
            Map.of(
                "bootstrap.servers",
                ADDRESS,
                "isolation.level",
                isolation,
                "fetch.max.wait.ms",
                10,
                "retry.backoff.ms",
                10,
                "enable.metrics.push",
                false),
            new ByteArrayDeserializer(),
            new ByteArrayDeserializer());
    try {
      List<TopicPartition> partitions =
          consumer.partitionsFor(topic).stream()
              .map(info -> new TopicPartition(topic, info.partition()))
              .toList();
      consumer.assign(partitions);
      consumer.seekToBeginning(partitions);
      var ends =
          get(ADMIN.listOffsets(Maps.toMap(partitions, partition -> OffsetSpec.latest())).all());
      while (partitions.stream()
          .anyMatch(partition -> consumer.position(partition) < ends.get(partition).offset())) {
        consumer.poll(Duration.ofMillis(10)).forEach(records::add);
      }
    } finally {
      consumer.close(CloseOptions.timeout(Duration.ZERO));
    }
    return records;
  }

  public static String text(byte[] bytes) {
    return bytes == null ? null : new String(bytes, UTF_8);
  }
}
