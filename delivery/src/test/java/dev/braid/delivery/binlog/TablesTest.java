package dev.braid.delivery.binlog;

import static dev.braid.reactor.TestDatabase.upsert;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.braid.core.Scope;
import dev.braid.core.SourceSettings;
import dev.braid.delivery.Delivery;
import dev.braid.reactor.Braid;
import dev.braid.test.SimulatedPhoenix;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class TablesTest extends BinlogFixture {
  private static List<String> brief(Copy copy) {
    return copy.log.stream()
        .map(entry -> entry.replaceFirst("^(CREATE TABLE \\S+) .*", "$1").replace("`braid`.", ""))
        .toList();
  }

  @Test
  void statementsAndTransactionsComeInCommitOrderAsTablesComeAndGo() throws Exception {
    db.run(
        "CREATE TABLE empty (id INTEGER PRIMARY KEY)",
        "CREATE TABLE shop.a (id INTEGER PRIMARY KEY, v VARCHAR)");
    db.transaction(upsert(1, 1), "UPSERT INTO shop.a VALUES (1, 'x'), (2, 'y')");
    db.transaction(upsert(1, 2), "DELETE FROM shop.a WHERE id = 1");
    drain();
    db.run(
        "ALTER TABLE shop.a DROP COLUMN v",
        "ALTER TABLE shop.a ADD v INTEGER",
        "UPSERT INTO shop.a VALUES (2, 2)",
        "DROP TABLE shop.a");
    drain();
    db.run(
        "CREATE TABLE shop.a (k VARCHAR PRIMARY KEY)",
        "UPSERT INTO shop.a VALUES ('k')",
        "DROP TABLE empty");

    Copy copy = drain();

    assertThat(brief(copy))
        .containsExactly(
            "CREATE TABLE `ORDERS`",
            "CREATE TABLE `EMPTY`",
            "CREATE TABLE `SHOP`.`A`",
            "+ORDERS +A +A",
            "~ORDERS -A",
            "ALTER TABLE `SHOP`.`A` DROP COLUMN `V`",
            "ALTER TABLE `SHOP`.`A` ADD COLUMN `V` INT NULL",
            "~A",
            "DROP TABLE `SHOP`.`A`",
            "CREATE TABLE `SHOP`.`A`",
            "+A",
            "DROP TABLE `EMPTY`");
    copy.assertEquals(db.dataSource());
  }

  @Test
  void aNewBinlogBeginsWithTheTablesAsTheyWereAtItsStart() throws Exception {
    db.writeRange(0, 3000, 200);
    db.run(
        "ALTER TABLE orders ADD early INTEGER",
        "CREATE TABLE gone (id INTEGER PRIMARY KEY)",
        "DROP TABLE gone",
        "CREATE TABLE empty (id INTEGER PRIMARY KEY)",
        "CREATE CHANGE STREAM late ON *");
    db.run(upsert(1, 7), "DELETE FROM orders WHERE id = 2", "ALTER TABLE orders DROP COLUMN note");

    drain(braid.stream("late"), Binlog.in(directory).fileSize(4096));

    Copy copy = Copy.of(directory);
    assertThat(brief(copy))
        .startsWith("CREATE TABLE `ORDERS`", "CREATE TABLE `EMPTY`")
        .endsWith("~ORDERS", "-ORDERS", "ALTER TABLE `ORDERS` DROP COLUMN `NOTE`");
    copy.assertEquals(db.dataSource());
  }

  @Test
  void aBackfillIsUpdatesAndOneThatFailsIsTakenBack() throws Exception {
    db.writeRange(0, 1200, 1);
    db.run(
        "ALTER TABLE orders ADD active BOOLEAN NOT NULL DEFAULT TRUE, twice BIGINT USING id * 2");
    assertThatThrownBy(() -> db.run("ALTER TABLE orders ADD ratio BIGINT USING 5000 / (1100 - id)"))
        .hasCauseInstanceOf(SQLException.class);
    db.run("UPSERT INTO orders (id) VALUES (5000)");

    Copy copy = drain();

    assertThat(String.join("\n", copy.log).replaceAll("(~ORDERS\\s)+", "updates\n"))
        .containsSubsequence(
            "ADD COLUMN `ACTIVE` TINYINT(1) NULL, ADD COLUMN `TWICE` BIGINT NULL\nupdates\n",
            "ADD COLUMN `RATIO` BIGINT NULL\nupdates\n",
            "DROP COLUMN `RATIO`\n+ORDERS");
    copy.assertEquals(db.dataSource());
  }

  @Test
  void aTransactionThatIsOpenAcrossAnAlterHasTheNewColumns() throws Exception {
    db.write(1);
    try (Connection connection = db.dataSource().getConnection();
        Statement statement = connection.createStatement()) {
      connection.setAutoCommit(false);
      statement.execute("UPSERT INTO orders VALUES (1, 'a', 5), (2, 'b', 6)");
      db.run("ALTER TABLE orders DROP COLUMN note", "ALTER TABLE orders ADD n INTEGER DEFAULT 3");
      connection.commit();
    }

    drain().assertEquals(db.dataSource());
  }

  @Test
  void anExpiredRowIsDeleted() throws Exception {
    db.write(1);
    db.run("ALTER TABLE orders SET TTL = 60");
    db.moveClock(Duration.ofMinutes(2));
    db.run("ALTER TABLE orders COMPACT");

    assertThat(brief(drain())).containsExactly("CREATE TABLE `ORDERS`", "+ORDERS", "-ORDERS");
  }

  @Test
  void namesStayNames() throws Exception {
    db.run(
        "CREATE TABLE \"a`; DROP TABLE x; --\" (\"k`\" VARCHAR PRIMARY KEY, f.\"it's\" INTEGER)",
        "UPSERT INTO \"a`; DROP TABLE x; --\" VALUES ('k', 1)");

    Copy copy = drain();

    assertThat(copy.log.get(1))
        .startsWith(
            "CREATE TABLE `braid`.`a``; DROP TABLE x; --` (`k``` LONGTEXT NOT NULL, `F.it's` INT NULL, PRIMARY KEY (`k```(768)))");
    copy.assertEquals(db.dataSource());
  }

  @Test
  void aTransactionLargerThanTheAssemblersMemoryStaysWhole() throws Exception {
    db.writeRange(0, 200, 100_000);
    db.write(1000);

    drain(stream, Binlog.in(directory).fileSize(4096));

    assertThat(Copy.of(directory).log)
        .hasSize(3)
        .endsWith("+ORDERS ".repeat(200).strip(), "+ORDERS");
  }

  @Test
  void severalCdcObjectsThroughSqlGiveWholeTransactions() throws Exception {
    db.write(1, 2);
    db.run(
        "CREATE TABLE b (id INTEGER PRIMARY KEY, t TIMESTAMP)",
        "CREATE CDC b_cdc ON b INCLUDE (CHANGE)");
    db.transaction(upsert(1, 9), "UPSERT INTO b VALUES (1, '2024-01-01 00:00:00.000000001')");
    db.run("ALTER TABLE b ADD n INTEGER DEFAULT 1", "DELETE FROM orders WHERE id = 2");

    try (Braid polled = Braid.connect(db.dataSource())) {
      drain(polled.stream("orders_cdc", "b_cdc").include(Scope.CHANGE), Binlog.in(directory));
    }

    Copy copy = Copy.of(directory);
    assertThat(copy.log).contains("~ORDERS +B");
    copy.assertEquals(db.dataSource());
  }

  @Test
  void phoenixAndAFilteredStreamAreRefusedAtTheStart() throws IOException {
    db.run("CREATE CHANGE STREAM deletes ON * WITH (INCLUDE = 'DELETE')");

    try (SimulatedPhoenix phoenix = SimulatedPhoenix.create();
        Braid other =
            Braid.connect(
                phoenix.dataSource(),
                SourceSettings.defaults().withMaxLookback(Duration.ofDays(1)))) {
      phoenix.execute("CREATE TABLE t (id BIGINT PRIMARY KEY)", "CREATE CDC c ON t");
      assertThatThrownBy(() -> Delivery.start(other.stream("c"), "binlog", Binlog.in(directory)))
          .hasMessageContaining("needs whole transactions");
    }
    assertThatThrownBy(
            () -> Delivery.start(braid.stream("deletes"), "binlog", Binlog.in(directory)))
        .hasMessageContaining("filtered");
    assertThat(Copy.files(directory)).isEmpty();
  }
}
