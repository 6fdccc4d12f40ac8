package dev.braid.engine.session;

import static org.assertj.core.api.Assertions.assertThat;

import dev.braid.core.type.SqlType;
import dev.braid.engine.expression.Functions;
import dev.braid.engine.names.EventField;
import dev.braid.engine.system.SystemTable;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Runs docs/sql.md. */
class SqlPageTest extends SqlFixture {
  private static final Pattern BLOCK =
      Pattern.compile("```sql\n(.*?)```(?:\n\n```text\n(.*?)\n```)?", Pattern.DOTALL);
  private static final Pattern EXAMPLE = Pattern.compile("`([^`]+)` is `([^`]+)`");

  private static String page() throws IOException {
    return Files.readString(Path.of("..", "docs", "sql.md"));
  }

  @Test
  void itsStatementsRunAndGiveTheRowsShownAfterThem() throws Exception {
    int compared = 0;
    for (Matcher block = BLOCK.matcher(page()); block.find(); ) {
      Script script = new Script(new StringReader(block.group(1)));
      String last = null;
      for (Script.Entry entry = script.next(); entry != null; entry = script.next()) {
        last = session.prepare(entry.sql()).execute() instanceof Rows rows ? text(rows) : null;
      }
      if (block.group(2) != null) {
        assertThat(last).isEqualTo(block.group(2).replaceAll(" +\\| ", ",").replace('\n', ';'));
        compared++;
      }
    }
    assertThat(compared).isPositive();
  }

  @Test
  void itsExpressionsHaveTheValuesThatItGives() throws Exception {
    int compared = 0;
    for (Matcher example = EXAMPLE.matcher(page()); example.find(); compared++) {
      String value = example.group(2);
      String test =
          "("
              + example.group(1).replace("\\|", "|")
              + (value.equals("NULL") ? ") IS NULL" : ") = " + value);
      assertThat(rows("SELECT " + test)).as(test).isEqualTo("true");
    }
    assertThat(compared).isPositive();
  }

  @Test
  void itNamesEveryFunctionTypeAndSystemTable() throws IOException {
    assertThat(page())
        .contains(Functions.names())
        .contains(EventField.FUNCTIONS)
        .contains(Stream.of(SqlType.values()).map(SqlType::name).toList())
        .contains(SystemTable.all().stream().map(table -> table.name().toString()).toList());
  }
}
