package dev.braid.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.common.collect.Lists;
import java.io.File;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;

/** The headless browser on the PATH. A test is skipped without it, except in CI. */
public final class Chromium extends ChromeDriver {
  public Chromium() {
    super(
        new ChromeDriverService.Builder().usingDriverExecutable(find("chromedriver")).build(),
        options());
  }

  /** The text of each element that a selector finds. */
  public List<String> texts(String selector) {
    List<?> found =
        (List<?>)
            executeScript(
                "return [...document.querySelectorAll(arguments[0])].map(each => each.textContent)",
                selector);
    return Lists.transform(found, String::valueOf);
  }

  /** Waits until the elements that a selector finds have just these texts. */
  public void expect(String selector, String... texts) {
    eventually(() -> assertThat(texts(selector)).as(selector).containsExactly(texts));
  }

  /** Waits until an assertion holds. */
  public static void eventually(Runnable assertion) {
    await()
        .pollInSameThread()
        .pollDelay(Duration.ZERO)
        .atMost(Duration.ofMinutes(1))
        .untilAsserted(assertion::run);
  }

  private static ChromeOptions options() {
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
    return options;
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
