package dev.braid.server.command;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/**
 * The {@code braid} script, in a small checkout whose Maven and Java only tell how they were run.
 */
@DisabledOnOs(OS.WINDOWS)
@Timeout(60)
class LauncherTest {
  @TempDir private Path folder;
  private Path checkout;
  private Path elsewhere;

  @BeforeEach
  void createCheckout() throws IOException {
    checkout = Files.createDirectory(folder.resolve("a checkout"));
    elsewhere = Files.createDirectory(folder.resolve("elsewhere")).toRealPath();
    Files.copy(Path.of("../braid"), checkout.resolve("braid"), StandardCopyOption.COPY_ATTRIBUTES);
    Files.createFile(checkout.resolve("pom.xml"));
    for (String module : List.of("sdk-core", "server")) {
      Files.createDirectories(checkout.resolve(module + "/src/main"));
      Files.createFile(checkout.resolve(module + "/pom.xml"));
    }
    Files.createSymbolicLink(elsewhere.resolve("braid"), Path.of("../a checkout/braid"));
    program("mvn", "echo noise; cat; touch server/target/braid.jar");
    program(
        "java",
        "case \"$*\" in *ArchiveClassesAtExit*) exit 1;; esac; pwd -P; for last; do :; done; echo \"$last\"; cat");
  }

  @Test
  void itBuildsOnceAndRunsInTheCallersDirectoryWithTheCallersInput() throws Exception {
    Run first = launch();
    assertThat(first.err()).contains("building");
    assertThat(first.out().lines()).containsExactly(elsewhere.toString(), "a $b *", "input");
    assertThat(launch().lines()).isEqualTo(first.out().lines().toList());
  }

  @Test
  void aChangedSourceIsBuiltAndAFailedBuildRunsNothing() throws Exception {
    launch();
    Path source = Files.createFile(checkout.resolve("sdk-core/src/main/New.java"));
    Files.setLastModifiedTime(source, FileTime.from(Instant.parse("2100-01-01T00:00:00Z")));
    program("mvn", "echo cannot compile; exit 1");

    Run broken = launch();

    broken.assertFailed(ExitCode.FAILED, "cannot compile", "the build failed");
    assertThat(broken.out()).isEmpty();
  }

  private void program(String name, String script) throws IOException {
    Path file = Files.createDirectories(folder.resolve("bin")).resolve(name);
    Files.setPosixFilePermissions(
        Files.writeString(file, "#!/bin/sh\n" + script + "\n"),
        PosixFilePermissions.fromString("rwx------"));
  }

  private Run launch() throws IOException, InterruptedException {
    ProcessBuilder builder =
        new ProcessBuilder(elsewhere.resolve("braid").toString(), "a $b *")
            .directory(elsewhere.toFile())
            .redirectInput(Files.writeString(folder.resolve("input"), "input\n").toFile());
    builder.environment().keySet().retainAll(Set.of("PATH"));
    builder
        .environment()
        .merge(
            "PATH",
            folder.resolve("bin").toString(),
            (path, first) -> first + File.pathSeparator + path);
    return Run.finish(builder.start());
  }
}
