package dev.braid.examples.shop;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.util.Optional;
import java.util.stream.Stream;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;

/** The headless browser on the PATH. A test is skipped without it, except in CI. */
final class Chromium {
  private Chromium() {}

  static ChromeDriver start() {
    ChromeOptions options =
        new ChromeOptions()
            .setBinary(find("chromium"))
            .addArguments(
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--disable-dev-shm-usage",
                "--no-proxy-server",
                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                "--window-size=1200,800");
    if (System.getProperty("user.name").equals("root")) {
      options.addArguments("--no-sandbox");
    }
    return new ChromeDriver(
        new ChromeDriverService.Builder().usingDriverExecutable(find("chromedriver")).build(),
        options);
  }

  private static File find(String program) {
    Optional<File> found =
        Stream.of(System.getenv("PATH").split(File.pathSeparator))
            .map(directory -> new File(directory, program))
            .filter(File::canExecute)
            .findFirst();
    String missing =
        program + " is not on the PATH. Install the packages chromium and chromium-driver.";
    assumeTrue(found.isPresent() || System.getenv("CI") != null, missing);
    return found.orElseThrow(() -> new IllegalStateException(missing));
  }
}
