package dev.braid.spring;

import static org.awaitility.Awaitility.await;

import dev.braid.core.ChangeEvent;
import dev.braid.engine.database.Database;
import dev.braid.engine.jdbc.BraidDataSource;
import dev.braid.reactor.Braid;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Configuration;
import org.springframework.jdbc.core.simple.JdbcClient;

/** A Boot application for one test, over an engine with {@code ORDERS} and {@code ORDERS_CDC}. */
final class App implements AutoCloseable {
  static final Duration PATIENCE = Duration.ofSeconds(60);

  record Order(long id, String note) {}

  @Configuration(proxyBeanMethods = false)
  @EnableAutoConfiguration
  static class Everything {}

  final String url = "jdbc:braid:mem:" + UUID.randomUUID();
  private final List<ConfigurableApplicationContext> contexts = new ArrayList<>();
  private final Map<String, Object> properties = new HashMap<>(Map.of("braid.url", url));
  private WebApplicationType web = WebApplicationType.NONE;

  App() {
    run(
        "CREATE TABLE orders (id BIGINT PRIMARY KEY, note VARCHAR)",
        "CREATE CDC orders_cdc ON orders");
  }

  App with(String property, Object value) {
    properties.put(property, value);
    return this;
  }

  App onDataSource(String dataSourceUrl) {
    properties.remove("braid.url");
    return with("spring.datasource.url", dataSourceUrl);
  }

  App withWebServer() {
    web = WebApplicationType.REACTIVE;
    return with(
        "spring.autoconfigure.exclude",
        "org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration");
  }

  /**
   * Starts with the starter alone, which is quick, unless {@link Everything} is among the beans.
   */
  ConfigurableApplicationContext start(Class<?>... beans) {
    Class<?> base =
        List.of(beans).contains(Everything.class) ? Everything.class : BraidAutoConfiguration.class;
    ConfigurableApplicationContext context =
        new SpringApplicationBuilder(beans)
            .sources(base)
            .web(web)
            .properties(properties)
            .registerShutdownHook(false)
            .run();
    contexts.add(context);
    return context;
  }

  void catchUp() {
    contexts.stream()
        .filter(ConfigurableApplicationContext::isActive)
        .forEach(context -> context.getBean(Braid.class).caughtUp(PATIENCE).block());
  }

  void run(String... statements) {
    for (String statement : statements) {
      sql().sql(statement).update();
    }
  }

  /** Writes the orders in one commit. */
  void write(long... ids) {
    run(
        "UPSERT INTO orders VALUES "
            + LongStream.of(ids)
                .mapToObj(id -> "(" + id + ", 'secret')")
                .collect(Collectors.joining(", ")));
  }

  JdbcClient sql() {
    return JdbcClient.create(new BraidDataSource(url));
  }

  static long id(ChangeEvent event) {
    return event.key().getLong("id");
  }

  static void waitUntil(Callable<Boolean> condition) {
    await().pollInterval(Duration.ofMillis(5)).atMost(PATIENCE).until(condition);
  }

  @Override
  public void close() {
    contexts.forEach(ConfigurableApplicationContext::close);
    Database.drop(url);
  }
}
