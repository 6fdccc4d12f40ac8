package dev.braid.reactor;

import com.google.common.reflect.Reflection;
import java.lang.reflect.InvocationTargetException;
import java.sql.SQLException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;

/** A switch that cuts an object off: while it is on, every call fails as a lost connection does. */
public final class Outage {
  private final AtomicBoolean on = new AtomicBoolean();
  private final AtomicInteger refusals = new AtomicInteger();

  public void set(boolean cutOff) {
    on.set(cutOff);
  }

  public void awaitRefusals(int more) {
    int wanted = refusals.get() + more;
    TestDatabase.waitUntil(() -> refusals.get() >= wanted);
  }

  public <T> T on(Class<T> type, T target) {
    return Reflection.newProxy(
        type,
        (proxy, method, arguments) -> {
          if (on.get()) {
            refusals.incrementAndGet();
            throw new SQLException("The connection is lost.", "08006");
          }
          try {
            return method.invoke(target, arguments);
          } catch (InvocationTargetException e) {
            throw e.getCause();
          }
        });
  }
}
