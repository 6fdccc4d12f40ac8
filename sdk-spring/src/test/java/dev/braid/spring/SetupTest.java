package dev.braid.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.braid.core.ChangeEvent;
import dev.braid.reactor.Braid;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.boot.diagnostics.FailureAnalysis;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Scope;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.scheduling.annotation.Async;
import org.springframework.transaction.annotation.EnableTransactionManagement;
import org.springframework.transaction.annotation.Transactional;

class SetupTest {
  private final App app = new App();

  @AfterEach
  void close() {
    app.close();
  }

  static class TwoParameters {
    @ChangeListener(stream = "orders_cdc")
    void on(ChangeEvent event, String more) {}
  }

  static class BareRecord {
    @ChangeListener(stream = "orders_cdc")
    void on(App.Order order) {}
  }

  static class Wildcard {
    @ChangeListener(stream = "orders_cdc")
    void on(List<Change<?>> changes) {}
  }

  static class ReturnsText {
    @ChangeListener(stream = "orders_cdc")
    String on(ChangeEvent event) {
      return "";
    }
  }

  static class Static {
    @ChangeListener(stream = "orders_cdc")
    static void on(ChangeEvent event) {}
  }

  static class FireAndForget {
    @Async
    @ChangeListener(stream = "orders_cdc")
    void on(ChangeEvent event) {}
  }

  @Scope("prototype")
  static class Prototype {
    @ChangeListener(stream = "orders_cdc")
    void on(ChangeEvent event) {}
  }

  @EnableTransactionManagement(proxyTargetClass = true)
  @Transactional
  static class FinalBehindProxy {
    @ChangeListener(stream = "orders_cdc")
    final void on(ChangeEvent event) {}

    void other() {}
  }

  static class SharedGroup {
    @ChangeListener(stream = "orders_cdc", group = "g")
    void on(ChangeEvent event) {}

    @ChangeListener(stream = "ORDERS_CDC", group = "g")
    void onToo(ChangeEvent event) {}
  }

  static class NoStream {
    @ChangeListener(stream = {})
    void on(ChangeEvent event) {}
  }

  static class Unresolved {
    @ChangeListener(stream = "${missing.stream}")
    void on(ChangeEvent event) {}
  }

  record Misspelt(long id, String ntoe) {}

  static class MisspeltComponent {
    @ChangeListener(stream = "orders_cdc", group = "g")
    void on(List<Change<Misspelt>> changes) {}
  }

  static class WrongType {
    record Typed(long id, Instant note) {}

    @ChangeListener(stream = "orders_cdc")
    void on(Change<Typed> change) {}
  }

  static class Configured {
    @ChangeListener(
        stream = "${stream:orders_cdc}",
        group = "${group:g}",
        start = "${start:now}",
        concurrency = "${concurrency:1}")
    void on(ChangeEvent event) {}
  }

  static Stream<Arguments> wrongDeclarations() {
    return Stream.of(
        arguments(TwoParameters.class, "It has 2 parameters"),
        arguments(BareRecord.class, "Change<YourRecord>"),
        arguments(Wildcard.class, "Change<?>"),
        arguments(ReturnsText.class, "It returns String"),
        arguments(Static.class, "It is static"),
        arguments(FireAndForget.class, "@Async"),
        arguments(Prototype.class, "not a singleton"),
        arguments(FinalBehindProxy.class, "private or final"),
        arguments(SharedGroup.class, "same stream and group"),
        arguments(MisspeltComponent.class, "Misspelt.ntoe: there is no such column in ORDERS"),
        arguments(WrongType.class, "Typed.note"),
        arguments(NoStream.class, "names no stream"),
        arguments(Unresolved.class, "missing.stream"));
  }

  @ParameterizedTest
  @MethodSource("wrongDeclarations")
  void aWrongDeclarationStopsTheStartAndIsNamed(Class<?> bean, String complaint) {
    assertThat(failure(bean)).contains(bean.getName() + ".on", complaint);
  }

  @ParameterizedTest
  @CsvSource({
    "stream, orders, 'Read its stream, ORDERS_CDC'",
    "stream, two words, not a SQL name",
    "group, '', is not blank",
    "start, yesterday, 'earliest, now, snapshot'",
    "concurrency, many, whole number",
    "concurrency, 0, at least 1"
  })
  void aWrongAttributeStopsTheStartAndIsNamed(String property, String value, String complaint) {
    app.with(property, value);
    assertThat(failure(Configured.class)).contains("Configured.on", complaint);
  }

  static class WholeDatabase {
    final List<App.Order> seen = new CopyOnWriteArrayList<>();

    @ChangeListener(stream = "*", group = "g")
    void on(Change<App.Order> change) {
      if (change.event().table().equals("ORDERS")) {
        seen.add(change.after());
      }
    }
  }

  @Test
  void aGroupCanReadTheWholeDatabaseWithARecordThatFitsOneTable() {
    app.run("CREATE TABLE other (k BIGINT PRIMARY KEY)", "ALTER DATABASE SET CDC = ON");
    WholeDatabase listener = app.start(WholeDatabase.class).getBean(WholeDatabase.class);

    app.run("UPSERT INTO other VALUES (7)");
    app.write(1);
    app.catchUp();

    assertThat(listener.seen).containsExactly(new App.Order(1, "secret"));
  }

  static class OnH2 {
    @Bean
    DataSource dataSource() {
      return new DriverManagerDataSource("jdbc:h2:mem:");
    }
  }

  static class SecondDataSource {
    @Bean
    DataSource another() {
      return new DriverManagerDataSource("jdbc:h2:mem:");
    }
  }

  @Test
  void withNoDatabaseTheFailureSaysWhatToSet() {
    app.with("braid.url", "");
    assertThat(failure()).contains("there is no DataSource", "Set braid.url");
    assertThat(failure(OnH2.class)).contains("DataSource is H2", "Set braid.url");
    assertThat(failure(OnH2.class, SecondDataSource.class)).contains("@Primary", "Set braid.url");
    app.with("braid.url", "jdbc:phoenix:nowhere");
    assertThat(failure()).contains("braid.url", "driver");
  }

  @Test
  void theUrlWinsOverAnotherDataSource() {
    assertThat(app.start(OnH2.class).getBean(Braid.class).streams().toIterable())
        .containsExactly("ORDERS_CDC");
  }

  @Test
  void phoenixIsDescribedByProperties() {
    app.with("braid.phoenix.settle-time", "2s")
        .with("braid.phoenix.max-lookback", "86400")
        .with("braid.phoenix.late-horizon", "10m")
        .with("braid.phoenix.server-zone", "Asia/Tokyo");

    assertThat(app.start().getBean(BraidProperties.class).phoenix().settings())
        .hasToString(
            "settle time PT2S, max lookback PT24H, late horizon PT10M, server zone Asia/Tokyo");
  }

  @Test
  void idesAreToldOfTheProperties() throws IOException {
    Path metadata = Path.of("target/classes/META-INF/spring-configuration-metadata.json");
    assertThat(Files.readString(metadata))
        .contains(
            "braid.url",
            "braid.phoenix.max-lookback",
            "braid.sse.heartbeat",
            "How long listeners may take",
            "management.health.braid.enabled");
  }

  /** What Boot would print. */
  private String failure(Class<?>... beans) {
    FailureAnalysis analysis =
        new SetupFailureAnalyzer().analyze(catchThrowable(() -> app.start(beans)));
    assertThat(analysis).isNotNull();
    return analysis.getDescription() + " " + analysis.getAction();
  }
}
