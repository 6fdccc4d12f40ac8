package dev.braid.engine.storage;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import com.google.common.io.MoreFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@DisabledOnOs(OS.WINDOWS)
class NativeLibraryTest {
  @TempDir Path temporary;

  @Test
  void oneCopyIsKeptAndMendedIfItIsDamaged() throws IOException {
    Path kept = NativeLibrary.keep(temporary);
    Path library =
        Iterables.find(MoreFiles.listFiles(kept), file -> file.toString().contains("librocksdb"));
    long size = Files.size(library);
    Files.writeString(library, "torn");

    assertThat(NativeLibrary.keep(temporary)).isEqualTo(kept);
    assertThat(library).hasSize(size);
    assertThat(MoreFiles.listFiles(temporary)).hasSize(1);
  }

  @Test
  void noPlaceThatOthersCanChangeIsUsed() throws IOException {
    Path kept = NativeLibrary.keep(temporary);
    Files.setPosixFilePermissions(kept, PosixFilePermissions.fromString("rwxrwx---"));
    assertThat(NativeLibrary.keep(temporary)).isNull();

    Files.setPosixFilePermissions(kept, PosixFilePermissions.fromString("rwx------"));
    Files.createSymbolicLink(kept, Files.move(kept, temporary.resolve("elsewhere")));
    assertThat(NativeLibrary.keep(temporary)).isNull();

    Path shared = Files.createDirectory(temporary.resolve("shared"));
    Files.setPosixFilePermissions(shared, PosixFilePermissions.fromString("rwxrwxrwx"));
    assertThat(NativeLibrary.keep(Files.createDirectory(shared.resolve("mine")))).isNull();
  }
}
