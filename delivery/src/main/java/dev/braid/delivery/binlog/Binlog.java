package dev.braid.delivery.binlog;

import dev.braid.core.BraidException;
import dev.braid.core.Position;
import dev.braid.core.Scope;
import dev.braid.core.delivery.DeliveryProvider.WrongOption;
import dev.braid.delivery.Options;
import dev.braid.delivery.Output;
import dev.braid.delivery.Sink;
import dev.braid.delivery.Site;
import dev.braid.delivery.binlog.file.BinlogFiles;
import dev.braid.delivery.binlog.replication.Account;
import dev.braid.delivery.binlog.replication.ReplicationServer;
import dev.braid.reactor.ChangeStream;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A MySQL binlog in row format: files in a directory, and optionally a server that replicas follow.
 * It is immutable: each setting gives a new one.
 *
 * <pre>{@code
 * Delivery.start(braid.stream("*"), "binlog", Binlog.in(directory).serve(3306, "replica", password));
 * }</pre>
 */
public final class Binlog implements Output {
  static final String DIRECTORY = "DIRECTORY";
  private static final String PORT = "PORT";
  private static final String HOST = "HOST";
  private static final String USER = "USER";
  private static final String PASSWORD = "PASSWORD";
  private static final String FILE_SIZE = "FILE_SIZE";
  private static final String FILE_RETENTION = "FILE_RETENTION";
  private static final String UNFIT_VALUES = "UNFIT_VALUES";
  static final List<String> OPTIONS =
      List.of(DIRECTORY, PORT, HOST, USER, PASSWORD, FILE_SIZE, FILE_RETENTION, UNFIT_VALUES);

  private final Options options;
  private final @Nullable Path directory;
  private final int fileBytes;
  private final Duration retention;
  private final boolean unfitAsNull;
  private final ReplicationServer.@Nullable Settings server;

  Binlog(Options options) {
    this.options = options;
    if (!options.isTrusted() && options.get(DIRECTORY) != null) {
      throw new WrongOption(
          DIRECTORY,
          "SQL cannot choose a binlog's DIRECTORY, which is binlog/ in the database's. Leave it out, or use braid relay.");
    }
    directory = options.isTrusted() ? directory(options) : null;
    fileBytes = options.number(FILE_SIZE, 4 << 10, 1 << 30).orElse(128 << 20);
    retention = options.duration(FILE_RETENTION).orElse(Duration.ofDays(7));
    unfitAsNull = options.choice(UNFIT_VALUES, "halt", "null").equals("null");
    server =
        Stream.of(PORT, HOST, USER, PASSWORD).allMatch(name -> options.get(name) == null)
            ? null
            : server(options);
  }

  private static Path directory(Options options) {
    String form = "the directory for its files";
    options.require(DIRECTORY, form);
    return options.read(DIRECTORY, form, Path::of).orElseThrow();
  }

  private static ReplicationServer.Settings server(Options options) {
    String form = "PORT, USER and PASSWORD together, to serve the binlog";
    options.require(PORT, form);
    return new ReplicationServer.Settings(
        options.get(HOST) == null
            ? InetAddress.getLoopbackAddress().getHostAddress()
            : options.require(HOST, "the address to listen on").strip(),
        options.number(PORT, 1, 65_535).orElseThrow(),
        new Account(options.require(USER, form), options.require(PASSWORD, form)));
  }

  /** Files in a directory, which is made if it is missing. */
  public static Binlog in(Path directory) {
    return new Binlog(Options.of(Map.of(DIRECTORY, directory.toString())));
  }

  /** Also serves the files by the replication protocol, on loopback. */
  public Binlog serve(int port, String user, String password) {
    return new Binlog(
        options.with(PORT, Integer.toString(port)).with(USER, user).with(PASSWORD, password));
  }

  /** After {@link #serve}: listens on another address. Nothing is encrypted. */
  public Binlog host(String address) {
    return new Binlog(options.with(HOST, address));
  }

  /** A file ends with the transaction that takes it past this size; 128 MiB by default. */
  public Binlog fileSize(int bytes) {
    return new Binlog(options.with(FILE_SIZE, Integer.toString(bytes)));
  }

  /** How long a file is kept after it has ended; seven days by default. */
  public Binlog fileRetention(Duration time) {
    return new Binlog(options.with(FILE_RETENTION, time.toSeconds() + "s"));
  }

  /**
   * Writes NULL for a value that MySQL cannot hold, such as NaN, where it would halt. Not in a key.
   */
  public Binlog unfitValuesAsNull() {
    return new Binlog(options.with(UNFIT_VALUES, "null"));
  }

  @Override
  public String target() {
    return (directory == null ? "binlog/" : "binlog:" + directory)
        + (server == null ? "" : " on " + server.address());
  }

  @Override
  public boolean needsTransactions() {
    return true;
  }

  @Override
  public boolean isMovable() {
    return false;
  }

  @Override
  public ChangeStream prepare(ChangeStream stream) {
    return stream.include(Scope.values());
  }

  @Override
  public Sink open(Site site) throws IOException {
    Path own = directoryAt(site);
    if (own == null) {
      throw new BraidException(
          "A mem database has no directory for a binlog. Use a file database, or Delivery.start with Binlog.in(directory).");
    }
    return new BinlogSink(
        site.stream(), BinlogFiles.open(own), fileBytes, retention, unfitAsNull, server);
  }

  @Override
  public void discard(Site site, Position start) throws IOException {
    Path own = directoryAt(site);
    if (own != null) {
      BinlogFiles.discard(own, start);
    }
  }

  private @Nullable Path directoryAt(Site site) {
    Path database = site.directory();
    return directory != null || database == null ? directory : database.resolve("binlog");
  }
}
