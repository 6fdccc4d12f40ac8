package dev.braid.examples;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.braid.core.ChangeEvent;
import dev.braid.core.Position;
import dev.braid.core.Transaction;
import dev.braid.reactor.Braid;
import dev.braid.reactor.ChangeStream;
import dev.braid.reactor.Worker;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.SplittableRandom;
import reactor.core.publisher.Mono;

/**
 * Mirrors a ledger into H2 while transfers are made. The mirror adds each entry to its account's
 * balance, so a transfer that was applied twice, never or in part would show.
 */
public final class LedgerMirror {
  private static final int ACCOUNTS = 10;
  private static final int TRANSFERS = 500;

  record Entry(long transfer, int account, BigDecimal amount) {}

  private final Connection mirror;

  private LedgerMirror(Connection mirror) {
    this.mirror = mirror;
  }

  /** Takes the directory of the two databases. Kill it at any moment, and run it again. */
  public static void main(String[] arguments) throws SQLException {
    Path directory = Path.of(arguments[0]).toAbsolutePath();
    try (Connection ledger = DriverManager.getConnection(ledgerUrl(directory));
        Connection mirror = DriverManager.getConnection(mirrorUrl(directory));
        Braid braid = Braid.connect(ledgerUrl(directory))) {
      update(
          ledger,
          "CREATE TABLE IF NOT EXISTS entries (transfer BIGINT NOT NULL, account INTEGER NOT NULL, amount DECIMAL(12,2), CONSTRAINT pk PRIMARY KEY (transfer, account))");
      update(ledger, "CREATE CDC IF NOT EXISTS entries_cdc ON entries");
      Worker worker = new LedgerMirror(mirror).follow(braid.stream("entries_cdc"));
      worker.caughtUp(Duration.ofMinutes(1)).block();

      makeTransfers(ledger);
      worker.caughtUp(Duration.ofMinutes(1)).block();
      worker.stop(Duration.ofSeconds(10)).block();
      System.out.println(
          "The ledger has " + value(ledger, "SELECT COUNT(*) FROM entries") + " entries.");
      System.out.println(
          "The mirror has "
              + value(mirror, "SELECT SUM(entries) FROM balances")
              + " entries, and its balances add up to "
              + value(mirror, "SELECT SUM(balance) FROM balances")
              + ".");
    }
  }

  static String ledgerUrl(Path directory) {
    return "jdbc:braid:file:" + directory.resolve("ledger");
  }

  static String mirrorUrl(Path directory) {
    return "jdbc:h2:" + directory.resolve("mirror") + ";WRITE_DELAY=0";
  }

  private Worker follow(ChangeStream entries) throws SQLException {
    update(
        mirror,
        "CREATE TABLE IF NOT EXISTS balances (account INTEGER PRIMARY KEY, balance DECIMAL(14,2), entries BIGINT)");
    update(mirror, "CREATE TABLE IF NOT EXISTS progress (position VARCHAR)");
    // A mirror that is new begins at the beginning, whatever the group remembers of an older one.
    update(
        mirror,
        "INSERT INTO progress SELECT CAST(? AS VARCHAR) WHERE NOT EXISTS (SELECT * FROM progress)",
        requireNonNull(entries.position().block()).toString());
    mirror.setAutoCommit(false);
    return entries
        .group("mirror")
        .lease(Duration.ofSeconds(2))
        .resumeFrom(Mono.fromCallable(this::position))
        .processTransactions(transaction -> Mono.fromCallable(() -> apply(transaction)))
        .start();
  }

  private synchronized Position position() throws SQLException {
    return Position.parse(value(mirror, "SELECT position FROM progress FOR UPDATE"));
  }

  /** Commits a transfer together with its position, unless the mirror has it already. */
  private synchronized boolean apply(Transaction transaction) throws SQLException {
    try {
      if (transaction.position().compareTo(position()) <= 0) {
        return false;
      }
      for (ChangeEvent change : transaction.changes()) {
        Entry entry =
            requireNonNull(change.after(Entry.class), "A ledger's entries are never deleted.");
        if (update(
                mirror,
                "UPDATE balances SET balance = balance + ?, entries = entries + 1 WHERE account = ?",
                entry.amount,
                entry.account)
            == 0) {
          update(mirror, "INSERT INTO balances VALUES (?, ?, 1)", entry.account, entry.amount);
        }
      }
      update(mirror, "UPDATE progress SET position = ?", transaction.position().toString());
      mirror.commit();
      return true;
    } finally {
      mirror.rollback();
    }
  }

  private static void makeTransfers(Connection ledger) throws SQLException {
    long made = Long.parseLong(value(ledger, "SELECT COUNT(*) FROM entries")) / 2;
    SplittableRandom random = new SplittableRandom(made);
    ledger.setAutoCommit(false);
    for (long transfer = made + 1; transfer <= made + TRANSFERS; transfer++) {
      int from = random.nextInt(ACCOUNTS);
      BigDecimal amount = BigDecimal.valueOf(random.nextInt(1, 100_000), 2);
      update(ledger, "INSERT INTO entries VALUES (?, ?, ?)", transfer, from, amount.negate());
      update(
          ledger,
          "INSERT INTO entries VALUES (?, ?, ?)",
          transfer,
          (from + random.nextInt(1, ACCOUNTS)) % ACCOUNTS,
          amount);
      ledger.commit();
      if (transfer % 100 == 0) {
        System.out.println(transfer + " transfers made");
      }
    }
  }

  @CanIgnoreReturnValue
  private static int update(Connection database, String sql, Object... parameters)
      throws SQLException {
    try (PreparedStatement statement = database.prepareStatement(sql)) {
      for (int i = 0; i < parameters.length; i++) {
        statement.setObject(i + 1, parameters[i]);
      }
      return statement.executeUpdate();
    }
  }

  private static String value(Connection database, String sql) throws SQLException {
    try (Statement statement = database.createStatement();
        ResultSet rows = statement.executeQuery(sql)) {
      rows.next();
      return rows.getString(1);
    }
  }
}
