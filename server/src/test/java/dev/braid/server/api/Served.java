package dev.braid.server.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.braid.reactor.TestDatabase;
import dev.braid.server.http.Binding;
import dev.braid.server.http.Limits;
import dev.braid.server.http.Tls;
import dev.braid.server.http.Tokens;
import java.sql.SQLException;
import org.assertj.core.api.ThrowableAssert;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;

/** Gives each test a database in memory, and a server on it. */
@Timeout(120)
abstract class Served {
  final TestDatabase db = new TestDatabase();
  Server server = new Server(db.url, Binding.loopback(0), Limits.standard());
  Http http = new Http(server.url());

  void restart(Binding binding, Limits limits) {
    server.close();
    server = new Server(db.url, binding, limits);
    http = new Http(server.url());
  }

  void restart(Limits limits) {
    restart(Binding.loopback(server.port()), limits);
  }

  void requireTokens(Tls tls) {
    restart(
        new Binding(
            Binding.loopback(0).address(), 0, new Tokens("full-secret", "read-secret"), tls),
        Limits.standard());
  }

  static void assertFails(String state, ThrowableAssert.ThrowingCallable call) {
    assertThatThrownBy(call)
        .isInstanceOfSatisfying(
            SQLException.class,
            e -> assertThat(e.getSQLState()).as(e.getMessage()).isEqualTo(state));
  }

  @AfterEach
  void stop() {
    server.close();
    db.close();
  }
}
