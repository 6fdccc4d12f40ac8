package dev.braid.engine.reference;

import static org.assertj.core.api.Assertions.assertThat;

import dev.braid.engine.database.Database;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Each seed is a table and what is done to it. {@code -Dreference.seeds} asks for more. */
class AgainstH2Test {
  private static final String URL = "jdbc:braid:mem:reference";
  private static final int FIRST = Integer.getInteger("reference.first", 0);
  private static final int SEEDS = Integer.getInteger("reference.seeds", 10);
  private static final int STEPS = 100;

  private Connection braid;
  private Connection h2;
  private String context;
  private int queries;
  private int answers;

  @BeforeEach
  void open() throws SQLException {
    braid = DriverManager.getConnection(URL);
    h2 = DriverManager.getConnection("jdbc:h2:mem:;TIME ZONE=UTC");
  }

  @AfterEach
  void close() throws SQLException {
    braid.close();
    h2.close();
    Database.drop(URL);
  }

  @Test
  void randomStatementsGiveTheAnswersAndFailuresOfH2() throws SQLException {
    List<String> differences = new ArrayList<>();
    for (int seed = FIRST; seed < FIRST + SEEDS && differences.size() < 10; seed++) {
      try {
        play(seed);
      } catch (AssertionError e) {
        differences.add(e.getMessage());
      }
    }
    assertThat(String.join("\n\n", differences)).isEmpty();
    assertThat(answers).as("queries that gave rows").isGreaterThan(queries / 3);
  }

  private void play(int seed) throws SQLException {
    Dice dice = new Dice(new SplittableRandom(seed));
    Schema schema = Schema.random(dice);
    Statements statements = new Statements(dice, schema);
    Text create = schema.create(dice);
    context = "seed " + seed + ": " + create.braid();
    for (Connection connection : List.of(braid, h2)) {
      connection.setAutoCommit(true);
      Outcome.of(connection, "DROP TABLE IF EXISTS t");
    }
    assertThat(compare(create).message()).as(context).isEmpty();
    for (int i = 0; i < 8; i++) {
      compare(statements.upsert());
      compare(statements.insert());
    }
    for (int step = 0; step < STEPS; step++) {
      switch (dice.below(20)) {
        case 0 -> Outcome.of(braid, statements.split());
        case 1 -> endTransaction(dice.oneIn(2), dice.oneIn(2));
        case 2, 3, 4 -> {
          compare(statements.write());
          compare(Text.of("SELECT * FROM t"));
        }
        default -> {
          Outcome outcome = compare(statements.query());
          queries++;
          answers += outcome.message().isEmpty() && !outcome.lines().isEmpty() ? 1 : 0;
        }
      }
    }
  }

  private void endTransaction(boolean keep, boolean autoCommit) throws SQLException {
    for (Connection connection : List.of(braid, h2)) {
      if (keep) {
        connection.commit();
      } else {
        connection.rollback();
      }
      connection.setAutoCommit(autoCommit);
    }
    compare(Text.of("SELECT * FROM t"));
  }

  private Outcome compare(Text sql) {
    Outcome ours = Outcome.of(braid, sql.braid());
    Outcome theirs = Outcome.of(h2, sql.h2());
    if (!ours.lines().equals(theirs.lines())) {
      String plan = Outcome.of(braid, "EXPLAIN " + sql.braid()).lines().toString();
      if (ours.message().isPresent() || !Differences.countsKeys(sql.braid(), plan)) {
        throw new AssertionError(
            String.join(
                "\n", context, sql.braid(), plan, "Braid: " + ours, sql.h2(), "H2: " + theirs));
      }
    }
    return ours;
  }
}
