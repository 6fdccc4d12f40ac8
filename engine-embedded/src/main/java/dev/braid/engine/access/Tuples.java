package dev.braid.engine.access;

import dev.braid.engine.error.Cancellation;
import dev.braid.engine.expression.Tuple;
import java.util.Iterator;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Rows that are read as they are asked for. */
public interface Tuples extends AutoCloseable {
  /** The next row, or null after the last. */
  @Nullable Tuple next();

  @Override
  void close();

  static Tuples of(Supplier<@Nullable Tuple> next, Runnable close) {
    return new Tuples() {
      @Override
      public @Nullable Tuple next() {
        return next.get();
      }

      @Override
      public void close() {
        close.run();
      }
    };
  }

  static Tuples of(List<? extends Tuple> rows) {
    Iterator<? extends Tuple> rest = rows.iterator();
    return of(() -> rest.hasNext() ? rest.next() : null, () -> {});
  }

  default Tuples filter(Predicate<Tuple> keep) {
    return of(
        () -> {
          Tuple row = next();
          while (row != null && !keep.test(row)) {
            row = next();
          }
          return row;
        },
        this::close);
  }

  /** Fails at the next row once the run must stop. */
  default Tuples watched(Cancellation cancellation) {
    return of(
        () -> {
          cancellation.check();
          return next();
        },
        this::close);
  }

  /** Reads no further than it must. */
  default Tuples slice(long offset, long limit) {
    Tuples all = this;
    return new Tuples() {
      private long skipped;
      private long given;

      @Override
      public @Nullable Tuple next() {
        while (given < limit) {
          Tuple row = all.next();
          if (row == null || skipped++ >= offset) {
            given++;
            return row;
          }
        }
        return null;
      }

      @Override
      public void close() {
        all.close();
      }
    };
  }
}
