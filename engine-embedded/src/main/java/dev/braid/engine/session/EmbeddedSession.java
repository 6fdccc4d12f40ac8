package dev.braid.engine.session;

import java.sql.SQLException;
/** Opens sessions on a database in this JVM. */
public final class EmbeddedSession {
  private EmbeddedSession() {}

  /** Opens {@code jdbc:braid:mem:NAME} or {@code jdbc:braid:file:DIR}. */
  public static Session open(String url) throws SQLException {
    throw new SQLException("This build cannot open a database yet.", "08001");
  }
}
