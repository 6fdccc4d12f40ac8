package dev.braid.engine.session;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.braid.engine.access.Tuples;
import dev.braid.engine.commit.Transaction;
import dev.braid.engine.database.Database;
import dev.braid.engine.error.Cancellation;
import dev.braid.engine.error.EngineException;
import dev.braid.engine.error.ErrorCode;
import dev.braid.engine.expression.Inputs;
import dev.braid.engine.query.Context;
import dev.braid.engine.query.Memory;
import dev.braid.engine.syntax.Parsed;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A session on a database in this JVM. Its statements and results all lock it while they work. */
public final class EmbeddedSession implements Session {
  private final Database database;
  private final long memoryLimit;
  private final Set<EmbeddedRows> results = new HashSet<>();
  private @Nullable Transaction transaction;
  private boolean autoCommit = true;
  private boolean remote;
  private volatile boolean closed;

  /** That of the call in hand, or else of the last one. */
  private volatile Cancellation running = new Cancellation();

  private boolean released;

  /** Takes over the handle. */
  EmbeddedSession(Database database, long memoryLimit) {
    this.database = database;
    this.memoryLimit = memoryLimit;
  }

  /** Opens {@code jdbc:braid:mem:NAME} or {@code jdbc:braid:file:DIR}. */
  public static EmbeddedSession open(String url) throws SQLException {
    try {
      return new EmbeddedSession(Database.open(url), Runtime.getRuntime().maxMemory() / 4);
    } catch (EngineException e) {
      throw e.toSqlException();
    }
  }

  /** As {@link #open}, for a server's client, who may not name the host's files. */
  public static Session openForClient(String url) throws SQLException {
    EmbeddedSession session = open(url);
    session.remote = true;
    return session;
  }

  @Override
  public Prepared prepare(String sql) throws SQLException {
    return call(() -> new EmbeddedPrepared(this, Memory.withinHeap(() -> Parsed.of(sql))));
  }

  @Override
  public synchronized boolean autoCommit() {
    return autoCommit;
  }

  @Override
  public synchronized void autoCommit(boolean on) throws SQLException {
    if (on) {
      commit();
    }
    autoCommit = on;
  }

  @Override
  public void commit() throws SQLException {
    call(() -> end(true));
  }

  @Override
  public void rollback() throws SQLException {
    call(() -> end(false));
  }

  private boolean end(boolean keep) {
    Transaction ending = transaction;
    transaction = null;
    boolean commits = keep && ending != null && ending.hasWrites();
    if (commits) {
      requireNonNull(ending).commit();
    }
    return commits;
  }

  @Override
  public List<Relation> relations() throws SQLException {
    return call(() -> Relations.of(database.catalog(), database.views()));
  }

  @Override
  public void close() {
    closed = true;
    running.cancel();
    release();
  }

  private synchronized void release() {
    if (!released) {
      released = true;
      transaction = null;
      List.copyOf(results).forEach(EmbeddedRows::close);
      database.close();
    }
  }

  @CanIgnoreReturnValue
  <T> T call(Supplier<T> work) throws SQLException {
    return call(new Cancellation(), work);
  }

  /** Does work under the lock. A conflict ends the transaction, as SQLSTATE 40001 promises. */
  @CanIgnoreReturnValue
  synchronized <T> T call(Cancellation cancellation, Supplier<T> work) throws SQLException {
    running = cancellation;
    try {
      if (closed) {
        throw ErrorCode.CLOSED.exception("The connection is closed. Open a new one.");
      }
      cancellation.begin();
      return work.get();
    } catch (EngineException e) {
      if (ErrorCode.CONFLICT.matches(e)) {
        transaction = null;
      }
      throw e.toSqlException();
    }
  }

  void backUp(String place) {
    database.backUp(place, !remote);
  }

  Inputs inputs(int parameterCount) {
    return new Inputs(parameterCount, database.clock(), database::resolved);
  }

  /** The context for a statement that writes no rows. */
  Context reading(Inputs inputs) {
    return context(autoCommit ? database.begin() : pending(), inputs);
  }

  /** Runs a statement that writes rows, wholly or not at all. It may be run a second time. */
  <T> T writing(Inputs inputs, Function<Context, T> statement) {
    if (autoCommit) {
      return database.autoCommit(own -> statement.apply(context(own, inputs)));
    }
    Transaction pending = pending();
    return pending.statement(() -> statement.apply(context(pending, inputs)));
  }

  /** Gives a result that the session closes, if nobody has before. */
  Rows track(List<ResultColumn> columns, Tuples tuples) {
    EmbeddedRows rows = new EmbeddedRows(this, columns, tuples, running);
    results.add(rows);
    return rows;
  }

  void untrack(EmbeddedRows rows) {
    results.remove(rows);
  }

  private Transaction pending() {
    if (transaction == null) {
      transaction = database.begin();
    }
    return transaction;
  }

  private Context context(Transaction within, Inputs inputs) {
    return new Context(
        database, database.catalog(), within, autoCommit, inputs, memoryLimit, running);
  }
}
