package dev.braid.benchmarks.wide;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.base.Suppliers;
import dev.braid.benchmarks.workload.Orders;
import dev.braid.core.jdbc.DriverSource;
import dev.braid.core.jdbc.Sql;
import dev.braid.engine.database.Database;
import dev.braid.reactor.Braid;
import dev.braid.server.api.Server;
import dev.braid.server.http.Binding;
import dev.braid.server.http.Limits;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/** A file database with its clients and its server, each opened when it is first needed. */
final class Site implements AutoCloseable {
  final String url;
  private final Map<Load, String> written = new HashMap<>();
  private final Supplier<HttpClient> http =
      Suppliers.memoize(() -> HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build());
  private volatile Duration ahead = Duration.ZERO;
  private int names;
  private @Nullable Database database;
  private @Nullable Braid braid;
  private @Nullable Server server;

  Site(String url) {
    this.url = url;
  }

  /** The URL of the database, which stays open from now on. */
  String open() {
    if (database == null) {
      InstantSource time = () -> Instant.now().plus(ahead);
      database = Database.open(url, time.withZone(ZoneOffset.UTC));
    }
    return url;
  }

  void skipAhead(Duration time) {
    ahead = ahead.plus(time);
  }

  Braid braid() {
    if (braid == null) {
      braid = Braid.connect(open());
    }
    return braid;
  }

  /** The URL of a server on loopback. It is in this JVM, so that its memory counts. */
  String served() {
    if (server == null) {
      server = new Server(open(), Binding.loopback(0), Limits.standard());
    }
    return server.url();
  }

  InputStream get(String path) throws IOException, InterruptedException {
    return send(HttpRequest.newBuilder(URI.create(served() + path)));
  }

  InputStream post(String sql, List<Object> parameters) throws IOException, InterruptedException {
    byte[] body = JsonMapper.shared().writeValueAsBytes(Map.of("sql", sql, "params", parameters));
    return send(
        HttpRequest.newBuilder(URI.create(served() + "/v1/sql"))
            .header("Content-Type", "application/json")
            .POST(HttpRequest.BodyPublishers.ofByteArray(body)));
  }

  private InputStream send(HttpRequest.Builder request) throws IOException, InterruptedException {
    HttpResponse<InputStream> reply =
        http.get().send(request.build(), HttpResponse.BodyHandlers.ofInputStream());
    checkState(reply.statusCode() == 200, "The server answered %s.", reply.statusCode());
    return reply.body();
  }

  Sql sql() throws SQLException {
    return Sql.open(DriverSource.of(open()));
  }

  void execute(String... statements) throws SQLException {
    try (Sql sql = sql()) {
      for (String statement : statements) {
        sql.update(statement);
      }
    }
  }

  /** A name that nothing has yet. */
  String name() {
    return "t" + names++;
  }

  /** Makes an empty table, and a CDC object with its name and {@code _cdc}. */
  String create(Load load) throws SQLException {
    String table = name();
    execute(
        "CREATE TABLE "
            + table
            + " "
            + load.layout().definition
            + Orders.splitOn(load.partitions(), load.keys()),
        "CREATE CDC " + table + "_cdc ON " + table);
    return table;
  }

  /** A table with a load in it, which is written once for all who only read. */
  String shared(Load load) throws Exception {
    String table = written.get(load);
    if (table == null) {
      table = create(load);
      Writer.PREPARED.write(url, table, load, 1);
      written.put(load, table);
    }
    return table;
  }

  /** A file beside the database. */
  Path file(String name) {
    return Path.of(url.substring("jdbc:braid:file:".length()) + "-" + name);
  }

  /** Lets another process open the database. Any later use opens it again. */
  @Override
  public void close() {
    Optional.ofNullable(server).ifPresent(Server::close);
    Optional.ofNullable(braid).ifPresent(Braid::close);
    Optional.ofNullable(database).ifPresent(Database::close);
    server = null;
    braid = null;
    database = null;
  }
}
