package dev.braid.examples;

import static dev.braid.examples.Chromium.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Lists;
import dev.braid.core.SourceSettings;
import dev.braid.engine.database.Database;
import dev.braid.engine.jdbc.BraidDataSource;
import dev.braid.reactor.Braid;
import dev.braid.reactor.ChangeStream;
import dev.braid.server.api.Server;
import dev.braid.server.console.Console;
import dev.braid.server.console.Source;
import dev.braid.server.http.Access;
import dev.braid.server.http.Binding;
import dev.braid.server.http.Limits;
import dev.braid.server.http.Listener;
import dev.braid.server.http.Refusal;
import dev.braid.server.http.Route;
import dev.braid.server.http.Tokens;
import dev.braid.test.SimulatedPhoenix;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.interactions.Actions;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

/** The console, as a person sees it in a browser. */
@Timeout(180)
class ConsoleTest {
  private static final String SCRIPT = "<script>document.title = 1</script>";
  private static final String IMAGE = "<img src=x onerror=document.title=1>";
  private static final String[] ORDERS = {
    "CREATE TABLE orders (id BIGINT PRIMARY KEY, status VARCHAR)", "CREATE CDC orders_cdc ON orders"
  };

  private static Chromium browser;

  private final String url = "jdbc:braid:mem:" + UUID.randomUUID();
  private final AtomicLong skippedSeconds = new AtomicLong();

  @BeforeAll
  static void start() {
    browser = new Chromium();
  }

  @AfterAll
  static void quit() {
    if (browser != null) {
      browser.quit();
    }
  }

  @AfterEach
  void leave() {
    browser.get("about:blank");
    Database.drop(url);
  }

  @Test
  void aStuckParentAndTheChildrenThatWaitShowThroughASplitAndAMerge() throws SQLException {
    run(ORDERS);
    run(
        "ALTER TABLE orders SPLIT AT (100)",
        "UPSERT INTO orders VALUES (1, 'fine'), (150, 'poison')");
    Sinks.Empty<Void> cure = Sinks.empty();
    try (Braid braid = Braid.connect(url);
        Listener console = console(Source.of(braid, url, false))) {
      ChangeStream orders = braid.stream("orders_cdc");
      String parent = orders.topology().blockFirst().open().get(1).id().substring(0, 8);
      orders
          .group("index")
          .concurrency(4)
          .process(event -> event.key().getLong("id") == 150 ? cure.asMono() : Mono.empty())
          .start();
      browser.get(console.url());
      browser.expect("#facts", "2 open partitions, as read by index");
      assertThat(pixelsOf("--bad")).isZero();

      run("ALTER TABLE orders SPLIT AT (200)");
      eventually(
          () -> {
            skippedSeconds.addAndGet(10);
            assertThat(text("#verdict"))
                .contains("Stuck", "in partition " + parent + ",", "2 later partitions wait");
          });
      browser.expect("nav .state", "Stuck", "Stuck");
      eventually(() -> assertThat(pixelsOf("--bad")).isPositive());
      assertThat(pixelsOf("--waiting")).isPositive();
      press(Keys.NULL);
      expectDetails(parent, "Stuck", "ID in [100, end)");
      press(Keys.ARROW_RIGHT);
      expectDetails("Waiting", "ID in [100, 200)", "Waits for" + parent);
      press(Keys.ARROW_UP);
      expectDetails("Current", "ID in [start, 100)");

      run("ALTER TABLE orders MERGE (1), (150)");
      cure.emitEmpty(Sinks.EmitFailureHandler.FAIL_FAST);
      browser.expect(
          "#verdict, #facts", "2 open partitions, as read by index", "Currentindex is keeping up.");
      press(Keys.ESCAPE);
      eventually(() -> assertThat(pixelsOf("--bad") + pixelsOf("--waiting")).isZero());
      WebElement picture = browser.findElement(By.id("picture"));
      skippedSeconds.addAndGet(100);
      eventually(
          () -> {
            new Actions(browser)
                .moveToElement(
                    picture, picture.getSize().width / 2 - 4, -picture.getSize().height / 4)
                .perform();
            assertThat(text("#details")).contains("ID in [start, 200)", "Merged from");
          });
    }
  }

  @Test
  void theTailShowsValuesExactlyAndOnlyAsTextAndAccountsForAPause() throws SQLException {
    String digits = "1234567890123456789012345678.0123456789";
    run(
        "CREATE TABLE t (id BIGINT PRIMARY KEY, \""
            + IMAGE
            + "\" VARCHAR, total DECIMAL(38,10), word VARCHAR, later INTEGER)",
        "CREATE CHANGE STREAM \"" + SCRIPT + "\" ON t",
        "CREATE CONSUMER GROUP \"" + IMAGE + "\" ON \"" + SCRIPT + "\"");
    try (Server server = new Server(url, Binding.loopback(0), Limits.standard())) {
      browser.get(server.url());
      browser.expect("#tally", "0 changes seen");
      run(
          "UPSERT INTO t (id, \""
              + IMAGE
              + "\", total, word) VALUES (9007199254740993, '"
              + SCRIPT
              + "', "
              + digits
              + ", 'null')",
          "UPDATE t SET word = NULL, later = 1");

      String script = "'" + SCRIPT + "'";
      browser.expect("#changes .operation", "UPDATE", "INSERT");
      browser.expect("#changes .row .value", "9007199254740993", "9007199254740993");
      browser.expect("#changes tr:first-child .before .value", script, digits, "'null'", "absent");
      browser.expect("#changes tr:first-child .after .value", script, digits, "NULL", "1");
      browser.expect("#changes .after mark .column", "WORD", "LATER");
      browser.expect("#changes tr:last-child .before", "no row");
      browser.expect("nav .name, #title", SCRIPT, IMAGE, SCRIPT);
      assertThat(browser.texts("#app script, #app img")).isEmpty();
      assertThat(browser.getTitle()).isEqualTo(SCRIPT + " · Braid");

      browser.findElement(By.id("pause")).click();
      run("UPSERT INTO t (id) VALUES (1), (2), (3)");
      eventually(
          () -> assertThat(text("#tally")).contains("Paused", "5 changes seen", "3 left out"));
      browser.findElement(By.id("pause")).click();
      run("DELETE FROM t WHERE id = 1");
      browser.expect("#changes .operation", "DELETE", "UPDATE", "INSERT");
      browser.expect("#changes .left-out", "3 left out");
    }
  }

  @Test
  void itAsksForATokenSaysWhatToTypeAndRecoversFromADropAndARestart() throws SQLException {
    Tokens tokens = new Tokens("full-secret", "read-secret");
    Binding binding;
    try (Server server = new Server(url, guarded(0, tokens), Limits.standard())) {
      binding = guarded(server.port(), tokens);
      browser.get(server.url());
      browser.expect("#connection", "Locked");
      browser.findElement(By.id("token")).sendKeys("guess", Keys.ENTER);
      browser.expect("#refusal", "The token is wrong. Check it, and try again.");
      browser.findElement(By.id("token")).sendKeys("“read-secret”", Keys.ENTER);
      browser.findElement(By.id("token")).sendKeys("read-secret", Keys.ENTER);
      browser.expect("#empty:not([hidden]) h1", "No streams yet");
      assertThat(text("#empty-command")).contains("braid sql " + server.url(), "CREATE CDC");

      run(ORDERS);
      browser.expect("#stream:not([hidden]) #title", "ORDERS_CDC");
      assertThat(text("#no-groups:not([hidden])"))
          .contains("braid tail " + server.url() + " ORDERS_CDC --group");
      run("DROP CDC orders_cdc ON orders");
      browser.expect("#empty:not([hidden]) h1", "No streams yet");
      run(ORDERS[1]);
      browser.expect("#stream:not([hidden]) #tally", "0 changes seen");
    }
    browser.expect("#connection, #tally", "Reconnecting", "Reconnecting");

    try (Server server = new Server(url, binding, Limits.standard())) {
      browser.expect("#connection, #outage, #tally", "Live", "", "0 changes seen");
      run("UPSERT INTO orders VALUES (1, 'back')");
      browser.expect("#changes .after .value", "'back'");
      assertThat(requested())
          .allSatisfy(each -> assertThat(each).startsWith(server.url()).doesNotContain("secret"));
      assertThat(browser.getCurrentUrl()).doesNotContain("secret");
    }
  }

  @Test
  void aHiddenPageAsksForNothingUntilItIsShown() throws SQLException {
    run(ORDERS);
    try (Server server = new Server(url, Binding.loopback(0), Limits.standard())) {
      browser.get(server.url());
      browser.expect("#tally", "0 changes seen");
      run("UPSERT INTO orders VALUES (1, 'seen')");
      browser.expect("#changes .after .value", "'seen'");

      setHidden(true);
      eventually(
          () ->
              assertThat(requested())
                  .as("the tail has ended")
                  .anyMatch(each -> each.contains("console/tail")));
      run("UPSERT INTO orders VALUES (2, 'missed')");
      Object asked =
          browser.executeAsyncScript(
              "let asked = 0; const real = fetch; fetch = (...given) => (asked++, real(...given));"
                  + " setTimeout(() => arguments[0](asked), 1200)");
      assertThat(asked).isEqualTo(0L);

      setHidden(false);
      eventually(() -> assertThat(text("#tally")).contains("1 change seen"));
      run("UPSERT INTO orders VALUES (3, 'again')");
      browser.expect("#changes .after .value", "'again'", "'seen'");
      assertThat(text("#changes .break")).contains("did not count");
    }
  }

  @Test
  void aDeliveryThatHaltsSaysWhy() throws SQLException {
    Route gone =
        new Route(
            "POST",
            "/hook",
            Access.NONE,
            exchange -> Mono.error(new Refusal(410, "gone", "Gone.")));
    try (Listener receiver = new Listener(Binding.loopback(0), Limits.standard(), List.of(gone));
        Server server = new Server(url, Binding.loopback(0), Limits.standard())) {
      run(
          ORDERS[0],
          "CREATE CHANGE STREAM hook ON orders WITH (URL = '" + receiver.url() + "/hook')",
          "UPSERT INTO orders VALUES (1, 'new')");
      browser.get(server.url());

      browser.expect(
          "#streams .state, #deliveries :is(.name, .state, .about)",
          "Halted",
          "HOOK",
          "Halted",
          "webhook");
      assertThat(text("#verdict")).contains("Halted", "410");
      run("DROP CHANGE STREAM hook");
    }
  }

  @Test
  void itShowsPhoenixAndLeavesNothingThere() throws SQLException {
    SourceSettings quick =
        SourceSettings.defaults()
            .withSettleTime(Duration.ofMillis(50))
            .withMaxLookback(Duration.ofDays(1));
    try (SimulatedPhoenix phoenix = SimulatedPhoenix.over(new BraidDataSource(url));
        Braid braid = Braid.connect(phoenix.dataSource(), quick);
        Listener console = console(Source.of(braid, "jdbc:phoenix:zk;password=secret", false))) {
      phoenix.execute(ORDERS);
      browser.get(console.url());
      browser.expect(
          "#source, #facts, #tally", "jdbc:phoenix:zk", "1 open partition", "0 changes seen");
      phoenix.execute(
          "UPSERT INTO orders VALUES (1, 'new')",
          "ALTER TABLE orders SPLIT AT (5)",
          "UPSERT INTO orders VALUES (1, 'paid')");
      browser.expect("#changes mark .value", "'new'", "'paid'");
      browser.expect("#facts", "2 open partitions");
      press(Keys.END);
      expectDetails("Open", "ID in [5, end)");
      assertThatThrownBy(() -> run("SELECT * FROM BRAID_GROUPS"))
          .isInstanceOfSatisfying(
              SQLException.class, e -> assertThat(e.getSQLState()).isEqualTo("42M03"));

      braid.stream("orders_cdc").group("audit").process(event -> Mono.empty()).start();
      browser.expect("#verdict", "Currentaudit is keeping up.");
    }
  }

  private Listener console(Source source) {
    Console console = new Console(source, () -> Instant.now().plusSeconds(skippedSeconds.get()));
    return new Listener(Binding.loopback(0), Limits.standard(), console.routes());
  }

  private static Binding guarded(int port, Tokens tokens) {
    return new Binding(Binding.loopback(0).address(), port, tokens, null);
  }

  private void run(String... statements) throws SQLException {
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement()) {
      for (String sql : statements) {
        statement.execute(sql);
      }
    }
  }

  private static String text(String selector) {
    return String.join("", browser.texts(selector));
  }

  private static void press(Keys key) {
    browser.findElement(By.id("picture")).sendKeys(key);
  }

  private static void expectDetails(String... parts) {
    eventually(() -> assertThat(text("#details:not([hidden])")).contains(parts));
  }

  private static void setHidden(boolean hidden) {
    browser.executeScript(
        "Object.defineProperty(document, 'hidden', {value: arguments[0], configurable: true});"
            + " document.dispatchEvent(new Event('visibilitychange'))",
        hidden);
  }

  /** The URLs of the page's requests that have ended. */
  private static List<String> requested() {
    return Lists.transform(
        (List<?>)
            browser.executeScript(
                "return performance.getEntriesByType('resource').map(each => each.name)"),
        String::valueOf);
  }

  /** How much of the picture has one of the theme's colours. */
  private static long pixelsOf(String colour) {
    return (Long)
        browser.executeScript(
            """
            const canvas = document.getElementById('picture');
            const hex = getComputedStyle(canvas).getPropertyValue(arguments[0]).slice(1);
            const pixels = new DataView(canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height).data.buffer);
            const wanted = parseInt(hex + 'ff', 16);
            let found = 0;
            for (let i = 0; i < pixels.byteLength; i += 4) if (pixels.getUint32(i) === wanted) found++;
            return found;
            """,
            colour);
  }
}
