package dev.braid.engine.jdbc.metadata;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import dev.braid.core.type.DataType;
import dev.braid.engine.jdbc.contract.Failures;
import dev.braid.engine.jdbc.contract.SelfWrapper;
import dev.braid.engine.jdbc.result.ListedRows;
import dev.braid.engine.session.Relation;
import dev.braid.engine.session.ResultColumn;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.RowIdLifetime;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Answers the many questions of {@link DatabaseMetaData}. Constant answers, and the columns of each
 * listing, stand in {@code metadata.properties}. What is not there is false, 0 or empty.
 */
public final class DatabaseFacts implements InvocationHandler {
  public static final int MAJOR_VERSION = 0;
  public static final int MINOR_VERSION = 1;

  private static final Properties ANSWERS = load();

  private final Connection connection;
  private final String url;
  private final Failures.Call<List<Relation>> relations;

  private DatabaseFacts(
      Connection connection, String url, Failures.Call<List<Relation>> relations) {
    this.connection = connection;
    this.url = url;
    this.relations = relations;
  }

  public static DatabaseMetaData of(
      Connection connection, String url, Failures.Call<List<Relation>> relations) {
    return (DatabaseMetaData)
        Proxy.newProxyInstance(
            DatabaseFacts.class.getClassLoader(),
            new Class<?>[] {DatabaseMetaData.class},
            new DatabaseFacts(connection, url, relations));
  }

  @Override
  public @Nullable Object invoke(Object proxy, Method method, Object[] args) throws SQLException {
    String name = method.getName();
    if (method.getReturnType() == ResultSet.class) {
      return listing(name, args);
    }
    return switch (name) {
      case "getConnection" -> connection;
      case "getURL", "toString" -> url;
      case "isReadOnly" -> connection.isReadOnly();
      case "getDriverMajorVersion", "getDatabaseMajorVersion" -> MAJOR_VERSION;
      case "getDriverMinorVersion", "getDatabaseMinorVersion" -> MINOR_VERSION;
      case "getDriverVersion", "getDatabaseProductVersion" -> MAJOR_VERSION + "." + MINOR_VERSION;
      case "getDefaultTransactionIsolation" -> connection.getTransactionIsolation();
      case "supportsTransactionIsolationLevel" ->
          args[0].equals(connection.getTransactionIsolation());
      case "getResultSetHoldability" -> connection.getHoldability();
      case "supportsResultSetHoldability" -> args[0].equals(connection.getHoldability());
      case "supportsResultSetType" -> args[0].equals(ResultSet.TYPE_FORWARD_ONLY);
      case "supportsResultSetConcurrency" ->
          args[0].equals(ResultSet.TYPE_FORWARD_ONLY) && args[1].equals(ResultSet.CONCUR_READ_ONLY);
      case "getRowIdLifetime" -> RowIdLifetime.ROWID_UNSUPPORTED;
      case "isWrapperFor" -> args[0] instanceof Class<?> type && type.isInstance(proxy);
      case "unwrap" -> SelfWrapper.cast(proxy, (Class<?>) args[0]);
      case "equals" -> proxy == args[0];
      case "hashCode" -> System.identityHashCode(proxy);
      default -> constant(name, method.getReturnType());
    };
  }

  private static Object constant(String name, Class<?> type) {
    if (type == String.class) {
      return ANSWERS.getProperty(name, "");
    } else if (type == boolean.class) {
      return Boolean.valueOf(ANSWERS.getProperty(name));
    } else if (type == int.class) {
      return Integer.valueOf(ANSWERS.getProperty(name, "0"));
    }
    return Long.valueOf(ANSWERS.getProperty(name, "0"));
  }

  private ResultSet listing(String name, Object[] args) throws SQLException {
    String layout = ANSWERS.getProperty(name);
    List<ResultColumn> columns =
        Splitter.on(' ').splitToStream(layout).map(DatabaseFacts::column).toList();
    List<@Nullable Object[]> rows = new ArrayList<>();
    rows(name, args)
        .forEach(row -> rows.add(columns.stream().map(column -> row.get(column.name())).toArray()));
    return ListedRows.resultSet(columns, rows);
  }

  /** Where a listing has arguments, the first is a catalog, which is ignored as there are none. */
  private Stream<Map<String, Object>> rows(String listing, Object @Nullable [] args)
      throws SQLException {
    List<Relation> all = Failures.call(relations);
    IntFunction<@Nullable String> text = index -> args == null ? null : (String) args[index];
    return switch (listing) {
      case "getTableTypes" -> CatalogRows.tableTypes();
      case "getTypeInfo" -> CatalogRows.types();
      case "getSchemas" -> CatalogRows.schemas(all, text.apply(1));
      case "getTables" ->
          CatalogRows.tables(
              CatalogRows.matching(all, text.apply(1), text.apply(2)),
              (String[]) requireNonNull(args)[3]);
      case "getColumns" ->
          CatalogRows.columns(
              CatalogRows.matching(all, text.apply(1), text.apply(2)), text.apply(3));
      case "getPrimaryKeys" -> CatalogRows.primaryKeys(all, text.apply(1), text.apply(2));
      case "getBestRowIdentifier" -> CatalogRows.rowIdentifiers(all, text.apply(1), text.apply(2));
      default -> Stream.of();
    };
  }

  private static ResultColumn column(String definition) {
    List<String> parts = Splitter.on(':').splitToList(definition);
    return ListedRows.column(
        parts.get(0), DataType.parse(parts.size() > 1 ? parts.get(1) : "VARCHAR"));
  }

  private static Properties load() {
    try (InputStream in = DatabaseFacts.class.getResourceAsStream("metadata.properties")) {
      Properties answers = new Properties();
      answers.load(in);
      return answers;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
