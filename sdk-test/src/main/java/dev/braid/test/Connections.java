package dev.braid.test;

import com.google.common.base.Throwables;
import com.google.common.reflect.Reflection;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * JDBC objects that send queries about changes to the {@link Mirror}, and all else to the engine.
 */
final class Connections {
  private Connections() {}

  static DataSource dataSource(DataSource engine, Mirror mirror) {
    return Reflection.newProxy(
        DataSource.class,
        (self, method, arguments) -> {
          Object result = call(engine, method, arguments);
          return result instanceof Connection connection ? connection(connection, mirror) : result;
        });
  }

  private static Connection connection(Connection engine, Mirror mirror) throws SQLException {
    engine.setAutoCommit(false);
    return Reflection.newProxy(
        Connection.class,
        (self, method, arguments) ->
            switch (method.getName()) {
              case "equals" -> self == arguments[0];
              case "getMetaData" -> metaData(engine.getMetaData());
              case "createStatement" ->
                  Reflection.newProxy(
                      Statement.class, new Routing(engine.createStatement(), mirror, null));
              case "prepareStatement" -> {
                MirrorQuery query = MirrorQuery.parse((String) arguments[0], mirror);
                yield query == null
                    ? call(engine, method, arguments)
                    : Reflection.newProxy(
                        PreparedStatement.class,
                        new Routing(engine.createStatement(), mirror, query));
              }
              default -> call(engine, method, arguments);
            });
  }

  private static DatabaseMetaData metaData(DatabaseMetaData engine) {
    return Reflection.newProxy(
        DatabaseMetaData.class,
        (self, method, arguments) ->
            method.getName().equals("getDatabaseProductName")
                ? "Phoenix"
                : call(engine, method, arguments));
  }

  private static @Nullable Object call(
      Object target, Method method, @Nullable Object @Nullable [] arguments) throws SQLException {
    try {
      return method.invoke(target, arguments);
    } catch (ReflectiveOperationException e) {
      Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
      Throwables.throwIfInstanceOf(cause, SQLException.class);
      Throwables.throwIfUnchecked(cause);
      throw new IllegalStateException(cause);
    }
  }

  /** A statement that is the engine's, except while it runs a query on the mirror. */
  private static final class Routing implements InvocationHandler {
    private final Statement engine;
    private final Mirror mirror;
    private final @Nullable MirrorQuery prepared;
    private final Map<Integer, MirrorQuery.Binder> parameters = new HashMap<>();
    private @Nullable PreparedStatement running;

    Routing(Statement engine, Mirror mirror, @Nullable MirrorQuery prepared) {
      this.engine = engine;
      this.mirror = mirror;
      this.prepared = prepared;
    }

    @Override
    public @Nullable Object invoke(
        Object self, Method method, @Nullable Object @Nullable [] arguments) throws SQLException {
      String name = method.getName();
      Object first = arguments == null ? null : arguments[0];
      if (name.equals("equals")) {
        return self == first;
      } else if (name.equals("close") || name.startsWith("execute")) {
        finish();
        MirrorQuery query = first instanceof String sql ? MirrorQuery.parse(sql, mirror) : prepared;
        if (query != null && !name.equals("close")) {
          running = mirror.query((connection, now) -> query.execute(connection, now, this::bind));
          return name.equals("execute") ? true : running.getResultSet();
        }
      } else if (prepared != null
          && arguments != null
          && first instanceof Integer index
          && method.getDeclaringClass() == PreparedStatement.class) {
        // Phoenix compares a TIMESTAMP with an event's time as if it were a little earlier.
        if (arguments[1] instanceof java.sql.Timestamp bound && prepared.isTimeBound(index)) {
          arguments[1] = java.sql.Timestamp.from(bound.toInstant().minusNanos(1));
        }
        parameters.put(index, statement -> call(statement, method, arguments));
        return null;
      } else if (name.equals("clearParameters")) {
        parameters.clear();
        return null;
      }
      return call(running != null ? running : engine, method, arguments);
    }

    private void bind(PreparedStatement statement) throws SQLException {
      for (MirrorQuery.Binder parameter : parameters.values()) {
        parameter.bind(statement);
      }
    }

    private void finish() throws SQLException {
      if (running != null) {
        running.getConnection().close();
        running = null;
      }
    }
  }
}
