package dev.braid.spring;

import dev.braid.core.BraidException;
import dev.braid.core.SourceSettings;
import dev.braid.core.jdbc.Sql;
import dev.braid.reactor.Braid;
import java.sql.SQLException;
import java.util.Map;
import javax.sql.DataSource;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.MapPropertySource;
import org.springframework.util.StringUtils;

/** Finds the database that an application means. */
final class Connector {
  private static final String SET_URL =
      "Set braid.url to jdbc:braid:mem:NAME, jdbc:braid:file:DIR or jdbc:phoenix:HOST";

  private static final String DRIVER_PROPERTY = "spring.datasource.driver-class-name";

  private static final Map<String, String> DRIVERS =
      Map.of(
          "jdbc:braid:", "dev.braid.engine.jdbc.BraidDriver",
          "jdbc:phoenix", "org.apache.phoenix.jdbc.PhoenixDriver");

  private Connector() {}

  static Braid connect(BraidProperties properties, ObjectProvider<DataSource> dataSources) {
    SourceSettings settings = properties.phoenix().settings();
    String url = properties.url();
    if (url != null && !url.isBlank()) {
      try {
        return Braid.connect(url.strip(), settings);
      } catch (BraidException e) {
        throw new SetupException(
            "Braid cannot open braid.url. " + e.getMessage(),
            "Check braid.url, and that its driver is on the class path.",
            e);
      }
    }
    DataSource dataSource = dataSources.getIfUnique();
    if (dataSource != null) {
      return connect(dataSource, settings);
    }
    throw dataSources.stream().findAny().isPresent()
        ? new SetupException(
            "Braid does not know which of the application's DataSources to read.",
            SET_URL + ", or mark one of them @Primary.")
        : new SetupException(
            "Braid has no database to read: braid.url is not set, and there is no DataSource.",
            SET_URL + ".");
  }

  private static Braid connect(DataSource dataSource, SourceSettings settings) {
    try (Sql sql = Sql.open(dataSource)) {
      if (sql.isEngine()) {
        // In process it is woken by commits, and takes no connections from the pool.
        return Braid.connect(sql.connection().getMetaData().getURL(), settings);
      }
      if (sql.isPhoenix()) {
        return Braid.connect(dataSource, settings);
      }
      throw new SetupException(
          "Braid reads Apache Phoenix and its own engine, but braid.url is not set and the application's DataSource is "
              + sql.product()
              + ".",
          SET_URL + ".");
    } catch (SQLException e) {
      throw new SetupException(
          "Braid cannot reach the application's DataSource: " + e.getMessage(),
          "Check that its database is running. " + SET_URL + " to read another.",
          e);
    }
  }

  /** Boot derives a driver from {@code spring.datasource.url}, but knows neither of these. */
  static void nameDriver(ConfigurableEnvironment environment) {
    String url = environment.getProperty("spring.datasource.url", "");
    DRIVERS.forEach(
        (prefix, driver) -> {
          if (StringUtils.startsWithIgnoreCase(url, prefix)) {
            environment
                .getPropertySources()
                .addLast(new MapPropertySource("braid", Map.of(DRIVER_PROPERTY, driver)));
          }
        });
  }
}
