package dev.braid.server.console;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Reads what only the engine's SQL tells: its deliveries, and which streams are paused. */
final class Deliveries {
  record Listing(List<DeliveryReport> deliveries, Set<String> paused) {}

  private final @Nullable DataSource engine;
  private final Map<String, LagHistory> histories = new HashMap<>();

  Deliveries(@Nullable DataSource engine) {
    this.engine = engine;
  }

  Listing list(long now) throws SQLException {
    Listing listing = new Listing(new ArrayList<>(), new HashSet<>());
    if (engine != null) {
      try (Connection connection = engine.getConnection();
          Statement statement = connection.createStatement();
          ResultSet row = statement.executeQuery("SHOW CHANGE STREAMS")) {
        while (row.next()) {
          add(row, now, listing);
        }
      }
    }
    histories.keySet().retainAll(listing.deliveries.stream().map(DeliveryReport::stream).toList());
    return listing;
  }

  private void add(ResultSet row, long now, Listing listing) throws SQLException {
    String name = row.getString("NAME");
    if (row.getString("STATE").equals("PAUSED")) {
      listing.paused.add(name);
    }
    String kind = row.getString("DELIVERY");
    if (kind != null) {
      long lag = row.getLong("LAG_MILLIS");
      listing.deliveries.add(
          new DeliveryReport(
              name,
              kind,
              row.getString("TARGET"),
              row.getString("DELIVERY_STATE"),
              lag,
              row.getString("LAST_ERROR"),
              histories.computeIfAbsent(name, unused -> new LagHistory()).add(now, lag)));
    }
  }
}
