package dev.braid.delivery.binlog;

import static dev.braid.reactor.TestDatabase.PATIENCE;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.braid.delivery.Delivery;
import dev.braid.reactor.Braid;
import dev.braid.reactor.ChangeStream;
import dev.braid.reactor.TestDatabase;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A database whose stream {@code S} has every table, and a directory for its binlog. */
@Timeout(120)
abstract class BinlogFixture {
  final TestDatabase db = new TestDatabase();
  final Braid braid = Braid.connect(db.url);
  final ChangeStream stream = braid.stream("s");
  @TempDir Path directory;

  BinlogFixture() {
    db.run("CREATE CHANGE STREAM s ON *");
  }

  @AfterEach
  void close() {
    braid.close();
    db.close();
  }

  /** Writes what there is now, and fails as the delivery does. */
  static void drain(ChangeStream source, Binlog binlog) {
    try (Delivery delivery = Delivery.start(source.untilNow(), "binlog", binlog)) {
      delivery.terminated().block(PATIENCE);
    }
  }

  @CanIgnoreReturnValue
  Copy drain() throws IOException {
    drain(stream, Binlog.in(directory));
    return Copy.of(directory);
  }

  void insert(String table, Object... values) throws SQLException {
    try (Connection connection = db.dataSource().getConnection();
        PreparedStatement upsert =
            connection.prepareStatement(
                "UPSERT INTO " + table + " VALUES (?" + ", ?".repeat(values.length - 1) + ")")) {
      for (int i = 0; i < values.length; i++) {
        upsert.setObject(i + 1, values[i]);
      }
      upsert.execute();
    }
  }
}
