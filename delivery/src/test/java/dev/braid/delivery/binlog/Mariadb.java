package dev.braid.delivery.binlog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The programs of MariaDB's client package. */
final class Mariadb {
  private Mariadb() {}

  /** What one prints, which must succeed. */
  private static String run(String program, List<String> arguments)
      throws IOException, InterruptedException {
    assumeTrue(
        System.getenv("CI") != null
            || Arrays.stream(System.getenv("PATH").split(File.pathSeparator))
                .anyMatch(directory -> Files.isExecutable(Path.of(directory, program))),
        program + " is not installed.");
    List<String> command = new ArrayList<>(List.of(program, "--no-defaults"));
    command.addAll(arguments);
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    process.getOutputStream().close();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(output).isZero();
    return output;
  }

  /** It begins to log in as MySQL 8's clients do, by a method that the server lacks. */
  static String query(int port, String sql) throws IOException, InterruptedException {
    return run(
        "mariadb",
        List.of(
            "--protocol=tcp",
            "--host=" + Follower.HOST,
            "--port=" + port,
            "--user=" + Follower.USER,
            "--password=" + Follower.PASSWORD,
            "--default-auth=caching_sha2_password",
            "--skip-column-names",
            "--execute=" + sql));
  }

  /** A directory's files with their rows spelt out, after their checksums have been verified. */
  static String decode(Path directory) throws IOException, InterruptedException {
    List<String> arguments =
        new ArrayList<>(
            List.of(
                "--verify-binlog-checksum",
                "--verbose",
                "--base64-output=decode-rows",
                "--print-table-metadata"));
    Copy.files(directory).forEach(file -> arguments.add(file.toString()));
    return run("mariadb-binlog", arguments);
  }
}
