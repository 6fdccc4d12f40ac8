package dev.braid.reactor;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.postgresql.ds.PGSimpleDataSource;

/** A PostgreSQL server of one's own, on loopback. The benchmarks compile this file too. */
public final class Postgres implements AutoCloseable {
  private static final int STARTS = 3;

  private final Path programs;
  private final Path home;
  private int port;

  private Postgres(Path programs) throws IOException {
    this.programs = programs;
    home = Files.createTempDirectory("braid-postgres");
    Files.setPosixFilePermissions(home, PosixFilePermissions.fromString("rwxrwxrwx"));
  }

  public static boolean isInstalled() {
    return programs().isPresent();
  }

  private static Optional<Path> programs() {
    File[] debian =
        Objects.requireNonNullElse(new File("/usr/lib/postgresql").listFiles(), new File[0]);
    return Stream.concat(
            Arrays.stream(debian).map(version -> version.toPath().resolve("bin")),
            Arrays.stream(System.getenv("PATH").split(File.pathSeparator)).map(Path::of))
        .filter(directory -> Files.isExecutable(directory.resolve("initdb")))
        .findFirst();
  }

  /** Each setting is {@code name=value}. */
  public static Postgres start(String... settings) throws IOException, InterruptedException {
    Postgres server =
        new Postgres(
            programs().orElseThrow(() -> new IOException("PostgreSQL (initdb) is not installed.")));
    server.run(
        "initdb",
        "--no-sync",
        "--auth=trust",
        "--username=postgres",
        "--encoding=UTF8",
        "--locale=C");
    // PostgreSQL cannot pick a port, and another process may take the one that was free.
    for (int starts = 1; ; starts++) {
      try {
        server.listen(settings);
        return server;
      } catch (IllegalStateException e) {
        if (starts == STARTS) {
          throw e;
        }
      }
    }
  }

  private void listen(String... settings) throws IOException, InterruptedException {
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
    run(
        "pg_ctl",
        "start",
        "--wait",
        "--log=" + home.resolve("log"),
        "-o",
        "-h 127.0.0.1 -k '' -p "
            + port
            + Stream.of(settings).map(setting -> " -c " + setting).collect(Collectors.joining()));
  }

  public int port() {
    return port;
  }

  public PGSimpleDataSource dataSource(String user) {
    PGSimpleDataSource dataSource = new PGSimpleDataSource();
    dataSource.setUrl("jdbc:postgresql://127.0.0.1:" + port + "/postgres?user=" + user);
    return dataSource;
  }

  private void run(String program, String... arguments) throws IOException, InterruptedException {
    // PostgreSQL refuses to run as root.
    List<String> command =
        new ArrayList<>(
            System.getProperty("user.name").equals("root")
                ? List.of("runuser", "-u", "nobody", "--")
                : List.of());
    command.addAll(
        List.of(programs.resolve(program).toString(), "-D", home.resolve("data").toString()));
    command.addAll(List.of(arguments));
    Path output = home.resolve("output");
    Process process =
        new ProcessBuilder(command)
            .directory(home.toFile())
            .redirectErrorStream(true)
            .redirectOutput(output.toFile())
            .start();
    checkState(process.waitFor() == 0, "%s failed: %s", program, Files.readString(output));
  }

  @Override
  public void close() throws IOException {
    try {
      run("pg_ctl", "stop", "--wait", "--mode=immediate");
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    MoreFiles.deleteRecursively(home, RecursiveDeleteOption.ALLOW_INSECURE);
  }
}
