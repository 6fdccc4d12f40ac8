package dev.braid.engine.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Defaults;
import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.braid.engine.jdbc.metadata.DatabaseFacts;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.HashSet;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import sqlline.SqlLine;

/** The driver's metadata, and real tools that depend on it. */
class ToolsTest {
  private Scratch db;

  @BeforeEach
  void createTables() throws SQLException {
    db = new Scratch();
    db.run(
        "CREATE TABLE shop.order_lines (region CHAR(2) NOT NULL, id BIGINT NOT NULL, total DECIMAL(10,2) DEFAULT 0, f.tags VARCHAR ARRAY CONSTRAINT pk PRIMARY KEY (region, id DESC))",
        "CREATE TABLE shop.orderxlines (id INTEGER PRIMARY KEY)",
        "CREATE TABLE plain (id INTEGER PRIMARY KEY, name VARCHAR)",
        "CREATE CDC plain_cdc ON plain");
  }

  @AfterEach
  void close() throws SQLException {
    db.close();
  }

  @Test
  void metadataListsTablesColumnsAndKeys() throws SQLException {
    DatabaseMetaData facts = db.connection.getMetaData();
    assertThat(facts.getDatabaseProductName()).isEqualTo("Braid");
    assertThat(Scratch.rows(facts.getSchemas(), "TABLE_SCHEM")).containsExactly("SHOP", "SYSTEM");
    assertThat(
            Scratch.rows(
                facts.getTables(null, "", "%", null), "TABLE_SCHEM", "TABLE_NAME", "TABLE_TYPE"))
        .containsExactly("null|PLAIN_CDC|CDC", "null|PLAIN|TABLE");
    assertThat(Scratch.rows(facts.getTables(null, null, "ORDER_LINES", new String[] {"TABLE"})))
        .hasSize(2);
    assertThat(
            Scratch.rows(
                facts.getColumns(null, "SHOP", "ORDER\\_LINES", null),
                "COLUMN_FAMILY",
                "COLUMN_NAME",
                "TYPE_NAME",
                "COLUMN_SIZE",
                "DECIMAL_DIGITS",
                "IS_NULLABLE",
                "COLUMN_DEF"))
        .containsExactly(
            "null|REGION|CHAR|2|0|NO|null",
            "null|ID|BIGINT|19|0|NO|null",
            "null|TOTAL|DECIMAL|10|2|YES|0.00",
            "F|TAGS|VARCHAR ARRAY|null|0|YES|null");
    assertThat(
            Scratch.rows(
                facts.getPrimaryKeys(null, "SHOP", "ORDER_LINES"),
                "COLUMN_NAME",
                "KEY_SEQ",
                "ASC_OR_DESC"))
        .containsExactly("ID|2|D", "REGION|1|A");
  }

  @Test
  void aPreparedStatementDescribesItself() throws SQLException {
    PreparedStatement query =
        db.connection.prepareStatement("SELECT total AS t FROM shop.order_lines WHERE id = ?");
    ResultSetMetaData columns = query.getMetaData();
    assertThat(
            List.<Object>of(
                columns.getColumnLabel(1),
                columns.getColumnName(1),
                columns.getSchemaName(1),
                columns.getColumnType(1),
                columns.getScale(1)))
        .containsExactly("T", "TOTAL", "SHOP", Types.DECIMAL, 2);
    assertThat(query.getParameterMetaData().getParameterType(1)).isEqualTo(Types.BIGINT);
  }

  @Test
  void everyMetadataMethodAnswers() throws Exception {
    DatabaseMetaData facts = db.connection.getMetaData();
    Set<String> names = new HashSet<>();
    for (Method method : DatabaseMetaData.class.getDeclaredMethods()) {
      names.add(method.getName());

      Object answer =
          method.invoke(
              facts,
              Stream.of(method.getParameterTypes())
                  .map(type -> (Object) Defaults.defaultValue(type))
                  .toArray());
      assertThat(answer instanceof ResultSet rows ? Scratch.rows(rows) : answer)
          .as(method.getName())
          .isNotNull();
    }
    Properties answers = new Properties();
    answers.load(DatabaseFacts.class.getResourceAsStream("metadata.properties"));
    assertThat(answers.stringPropertyNames()).isSubsetOf(names);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void hikariPoolsConnectionsAndResetsThem(boolean byUrl) throws SQLException {
    HikariConfig config = new HikariConfig();
    config.setMaximumPoolSize(1);
    if (byUrl) {
      config.setJdbcUrl(db.url);
    } else {
      config.setDataSourceClassName(BraidDataSource.class.getName());
      config.addDataSourceProperty("url", db.url);
    }
    try (HikariDataSource pool = new HikariDataSource(config)) {
      try (Connection borrowed = pool.getConnection()) {
        borrowed.createStatement().execute("UPSERT INTO plain VALUES (1, 'kept')");
        borrowed.setAutoCommit(false);
        borrowed.createStatement().execute("UPSERT INTO plain VALUES (2, 'abandoned')");
      }
      try (Connection borrowed = pool.getConnection()) {
        assertThat(borrowed.getAutoCommit()).isTrue();
        assertThat(Scratch.rows(borrowed.createStatement().executeQuery("SELECT * FROM plain")))
            .containsExactly("1|kept");
      }
    }
  }

  @Test
  void sqllineBrowsesAndQueries(@TempDir Path folder) throws IOException {
    Path script =
        Files.writeString(
            folder.resolve("script.sql"),
            """
            !dbinfo
            !tables
            !columns PLAIN
            !primarykeys PLAIN
            !indexes PLAIN
            !typeinfo
            UPSERT INTO plain VALUES (1, 'ada');
            SELECT * FROM plain;
            SELECT * FROM plain_cdc;
            """);
    ByteArrayOutputStream output = new ByteArrayOutputStream();
    SqlLine sqlline = new SqlLine();
    sqlline.setOutputStream(output);
    sqlline.setErrorStream(output);
    String[] arguments = {
      "-u",
      db.url,
      "-n",
      "",
      "-p",
      "",
      "--outputformat=csv",
      "--historyfile=" + folder.resolve("history"),
      "--run=" + script
    };

    SqlLine.Status status = sqlline.begin(arguments, new ByteArrayInputStream(new byte[0]), false);

    assertThat(output.toString(UTF_8))
        .contains(
            "Braid",
            "'ORDER_LINES','TABLE'",
            "'PLAIN','NAME'",
            "1 row affected",
            "'1','ada'",
            "post_image")
        .doesNotContain("Error", "Exception");
    assertThat(status).isEqualTo(SqlLine.Status.OK);
  }
}
