package dev.braid.engine.remote;

import dev.braid.engine.catalog.Catalog;
import dev.braid.engine.database.Database;
import dev.braid.engine.session.EmbeddedSession;
import dev.braid.engine.session.Script;
import dev.braid.engine.session.Session;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.SQLException;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicLong;

/** A small database in memory for fuzzed statements, which is made anew once DDL has changed it. */
final class Playground {
  private static final String URL = "jdbc:braid:mem:fuzzing";
  private static final String SET_UP =
      """
      CREATE TABLE t (k INTEGER NOT NULL, s VARCHAR, n BIGINT, d DECIMAL(12, 2), f DOUBLE, b BOOLEAN, w TIMESTAMP, x VARBINARY, j JSON, a INTEGER ARRAY, c CHAR(3),
        CONSTRAINT pk PRIMARY KEY (k, s DESC));
      CREATE CDC c ON t;
      CREATE CHANGE STREAM s ON t;
      CREATE CONSUMER GROUP g ON s;
      INSERT INTO t VALUES (1, 'a', 9223372036854775807, 1.5, 1e300, TRUE, '2024-01-15', X'00FF', '{"a": [1]}', ARRAY[1, NULL], 'abc');
      INSERT INTO t (k) VALUES (-2)""";

  private static Database database;
  private static Catalog unchanged;

  private Playground() {}

  /** A session in a transaction. This module has no deliveries, so it can reach no socket. */
  static Session open() throws SQLException, IOException {
    if (database == null || !database.catalog().equals(unchanged)) {
      build();
    }
    Session session = EmbeddedSession.open(URL);
    session.autoCommit(false);
    return (Session)
        Proxy.newProxyInstance(
            Session.class.getClassLoader(),
            new Class<?>[] {Session.class},
            (self, method, arguments) -> {
              if (method.getName().equals("prepare") && namesFiles((String) arguments[0])) {
                throw new SQLException("A fuzzed statement may name no file.", "42501");
              }
              try {
                return method.invoke(session, arguments);
              } catch (InvocationTargetException e) {
                throw e.getCause();
              }
            });
  }

  private static boolean namesFiles(String sql) {
    String words = sql.toLowerCase(Locale.ROOT).toUpperCase(Locale.ROOT);
    return words.contains("BACKUP") || words.contains("RESTORE");
  }

  private static void build() throws SQLException, IOException {
    Database.drop(URL);
    // A clock that moves at every look, so that no DDL waits for the next millisecond.
    AtomicLong millis = new AtomicLong(Instant.parse("2030-01-01T00:00:00Z").toEpochMilli());
    InstantSource hurried = () -> Instant.ofEpochMilli(millis.incrementAndGet());
    database = Database.open(URL, hurried.withZone(ZoneOffset.UTC));
    try (Session session = EmbeddedSession.open(URL)) {
      Script script = new Script(new java.io.StringReader(SET_UP));
      for (Script.Entry entry = script.next(); entry != null; entry = script.next()) {
        session.prepare(entry.sql()).execute();
      }
    }
    unchanged = database.catalog();
  }
}
