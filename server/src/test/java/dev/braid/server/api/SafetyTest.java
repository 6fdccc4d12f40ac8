package dev.braid.server.api;

import static dev.braid.reactor.TestDatabase.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.net.InetAddresses;
import dev.braid.core.BraidException;
import dev.braid.core.wire.SourceCall;
import dev.braid.engine.remote.HttpSession;
import dev.braid.reactor.Braid;
import dev.braid.reactor.ConsumerGroup;
import dev.braid.reactor.TestDatabase;
import dev.braid.server.http.Binding;
import dev.braid.server.http.Tls;
import dev.braid.server.http.Tokens;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPairGenerator;
import java.security.KeyStore;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.publisher.Mono;

class SafetyTest extends Served {
  /** The addresses are only values here: nothing is bound or contacted. */
  @ParameterizedTest
  @ValueSource(strings = {"0.0.0.0", "::", "192.0.2.1"})
  void anAddressThatOthersCanReachNeedsAToken(String literal) {
    InetAddress address = InetAddresses.forString(literal);
    assertThatThrownBy(() -> new Binding(address, 8765, new Tokens(null, null), null))
        .hasMessageContaining("needs a token");
    assertThat(new Binding(address, 8765, new Tokens("secret", null), null).address())
        .isEqualTo(address);
  }

  @Test
  void aWebPageOfAnotherOriginCannotReachAServerWithNoToken() throws IOException {
    for (String host :
        List.of("example.test", "localhost.example.test", "127.0.0.1.example.test:80")) {
      assertThat(http.rawReply("GET /health HTTP/1.1", "Host: " + host))
          .contains("403", "Host header");
    }
    assertThat(http.rawReply("GET /health HTTP/1.1", "Host: [::1]:8765")).contains("UP");
    for (String origin : List.of("http://example.test", "null", "http://127.0.0.1:1")) {
      http.with("Origin", origin).sql("DROP TABLE orders").assertProblem(403, "another origin");
    }
    http.with("Sec-Fetch-Site", "cross-site").get("/metrics").assertProblem(403, "another origin");
    http.with("Origin", server.url())
        .with("Sec-Fetch-Site", "same-origin")
        .sql("SELECT * FROM orders")
        .json();
  }

  @Test
  void everyRouteButTheFrontPageAndHealthNeedsTheToken() {
    requireTokens(null);
    List<String> paths =
        new ArrayList<>(
            List.of(
                "/v1/sql",
                "/metrics",
                "/nowhere",
                HttpSession.OPEN_PATH,
                HttpSession.CALL_PATH,
                "/v1/streams/s/poll",
                "/v1/streams/s/commit",
                "/v1/streams/s/events"));
    Stream.of(SourceCall.values()).forEach(call -> paths.add(call.path()));
    for (String path : paths) {
      http.post(path, "{}").assertProblem(401, "needs a token");
      Http.Reply wrong = http.with("Authorization", "Bearer full-secre").post(path, "{}");
      wrong.assertProblem(401, "wrong");
      assertThat(wrong.body()).doesNotContain("secre");
    }
    assertThat(http.get("/health").body()).isEqualTo("{\"status\":\"UP\"}");
    http.with("Authorization", "bearer full-secret").sql(TestDatabase.upsert(1, 1)).json();
    assertThatThrownBy(() -> Braid.connect(server.url()))
        .isInstanceOf(BraidException.class)
        .hasMessageContaining("token_file");
    assertFails(
        "28000", () -> DriverManager.getConnection("jdbc:braid:" + server.url() + "?token=wrong"));
  }

  @Test
  void aReadOnlyTokenReadsAndKeepsProgressAndNothingMore() throws SQLException {
    requireTokens(null);
    db.write(1);
    Http reader = http.with("Authorization", "Bearer read-secret");
    assertThat(reader.sql("SELECT * FROM orders").json().get("rows")).hasSize(1);
    try (Connection connection =
        DriverManager.getConnection("jdbc:braid:" + server.url(), "anyone", "read-secret")) {
      for (String sql :
          List.of(
              "DELETE FROM orders",
              "DROP TABLE orders",
              "ALTER TABLE orders COMPACT",
              "BACKUP TO 'b'",
              "ALTER CDC orders_cdc RELEASE 'g'")) {
        reader.sql(sql).assertProblem(403, "read-only");
        assertFails("42501", () -> connection.createStatement().execute(sql));
        PreparedStatement batch = connection.prepareStatement(sql);
        batch.addBatch();
        assertFails("42501", batch::executeBatch);
      }
    }
    try (Braid braid = Braid.connect(server.url() + "?token=read-secret")) {
      ConsumerGroup group = braid.stream("orders_cdc").untilNow().group("g");
      AtomicInteger events = new AtomicInteger();
      Mono<Void> run = group.process(event -> Mono.fromRunnable(events::incrementAndGet)).run();
      run.block(PATIENCE);
      assertThatThrownBy(() -> group.drop().block(PATIENCE)).hasMessageContaining("read-only");
      run.block(PATIENCE);
      assertThat(events).hasValue(1);
    }
    assertThat(db.quantities()).hasSize(1);
  }

  @Test
  void overTlsAClientTrustsJustTheCertificateThatItIsGiven(@TempDir Path folder) throws Exception {
    Tls tls = selfSigned(folder);
    requireTokens(tls);
    db.write(1);
    Path token =
        Files.writeString(folder.resolve("token"), Character.toString(0xFEFF) + "full-secret\r\n");
    String url = server.url() + "?token_file=" + token + "&ca_file=" + tls.certificate();
    try (Braid braid = Braid.connect(url);
        Connection connection = DriverManager.getConnection("jdbc:braid:" + url)) {
      assertThat(braid.stream("orders_cdc").events().blockFirst(PATIENCE)).isNotNull();
      assertThat(connection.isValid(1)).isTrue();
      assertThat(connection.getMetaData().getURL())
          .isEqualTo("jdbc:braid:https://127.0.0.1:" + server.port());
    }
    assertThatThrownBy(() -> Braid.connect(server.url())).hasMessageContaining("ca_file");
    assertThatThrownBy(() -> Braid.connect(url.replace("127.0.0.1", "localhost")))
        .hasMessageContaining("another host")
        .hasMessageNotContaining("Add ca_file");
    assertThatThrownBy(() -> Braid.connect(url.replace("https", "http")))
        .hasMessageContaining("https");
    Path other =
        pem(
            folder.resolve("other.pem"),
            "PRIVATE KEY",
            KeyPairGenerator.getInstance("EC").generateKeyPair().getPrivate().getEncoded());
    assertThatThrownBy(() -> requireTokens(new Tls(tls.certificate(), other)))
        .hasMessageContaining("belongs to it");
  }

  private static Tls selfSigned(Path folder) throws Exception {
    Path store = folder.resolve("store.p12");
    String keytool = Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
    assertThat(
            new ProcessBuilder(
                    keytool,
                    "-J-XX:TieredStopAtLevel=1",
                    "-genkeypair",
                    "-keyalg",
                    "EC",
                    "-alias",
                    "a",
                    "-dname",
                    "CN=test",
                    "-ext",
                    "san=ip:127.0.0.1",
                    "-storepass",
                    "password",
                    "-keystore",
                    store.toString())
                .start()
                .waitFor())
        .isZero();
    KeyStore keys = KeyStore.getInstance(store.toFile(), "password".toCharArray());
    return new Tls(
        pem(folder.resolve("cert.pem"), "CERTIFICATE", keys.getCertificate("a").getEncoded()),
        pem(
            folder.resolve("key.pem"),
            "PRIVATE KEY",
            keys.getKey("a", "password".toCharArray()).getEncoded()));
  }

  private static Path pem(Path file, String kind, byte[] bytes) throws IOException {
    return Files.writeString(
        file,
        "-----BEGIN "
            + kind
            + "-----\n"
            + Base64.getMimeEncoder().encodeToString(bytes)
            + "\n-----END "
            + kind
            + "-----\n");
  }
}
