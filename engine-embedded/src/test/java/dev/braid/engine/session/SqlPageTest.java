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
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs the pages about SQL. */
class SqlPageTest extends SqlFixture {
  private static final Pattern BLOCK =
      Pattern.compile("```sql\n(.*?)```(?:\n\n```text\n(.*?)\n```)?", Pattern.DOTALL);
  private static final Pattern EXAMPLE = Pattern.compile("`([^`]+)` is `([^`]+)`");

  private static String page(String name) throws IOException {
    return Files.readString(Path.of("..", "docs", name + ".md"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"sql", "change-streams", "views"})
  void itsStatementsRunAndGiveTheRowsShownAfterThem(String name) throws Exception {
    int blocks = 0;
    for (Matcher block = BLOCK.matcher(page(name)); block.find(); blocks++) {
      Script script = new Script(new StringReader(block.group(1)));
      String last = null;
      for (Script.Entry entry = script.next(); entry != null; entry = script.next()) {
        last = session.prepare(entry.sql()).execute() instanceof Rows rows ? text(rows) : null;
      }
      if (block.group(2) != null) {
        assertThat(last).isEqualTo(block.group(2).replaceAll(" +\\| ", ",").replace('\n', ';'));
      }
    }
    assertThat(blocks).isPositive();
  }

  @Test
  void itsExpressionsHaveTheValuesThatItGives() throws Exception {
    int compared = 0;
    for (Matcher example = EXAMPLE.matcher(page("sql")); example.find(); compared++) {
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
    assertThat(page("sql"))
        .contains(Functions.names())
        .contains(EventField.FUNCTIONS)
        .contains(Stream.of(SqlType.values()).map(SqlType::name).toList())
        .contains(SystemTable.all().stream().map(table -> table.name().toString()).toList());
  }
}
