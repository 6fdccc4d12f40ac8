package dev.braid.spring;

import dev.braid.reactor.Worker;
import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.context.SmartLifecycle;
import reactor.core.publisher.Mono;

/** The application's running {@link ChangeListener}s. */
public final class ChangeListeners implements SmartLifecycle, SmartInitializingSingleton {
  /**
   * Before the web server starts and after it has stopped, so that no request fills a cache that
   * nothing invalidates. Executors have a lower phase, and beans are destroyed after all phases.
   */
  private static final int PHASE = DEFAULT_PHASE - 4096;

  private final Supplier<List<Listener>> finder;
  private final Duration shutdownTimeout;
  private List<Listener> listeners = List.of();
  private volatile Map<String, Worker> workers = Map.of();
  private volatile boolean running;

  ChangeListeners(Supplier<List<Listener>> finder, Duration shutdownTimeout) {
    this.finder = finder;
    this.shutdownTimeout = shutdownTimeout;
  }

  /**
   * Their workers, to pause or look at, by group or else by {@code Class.method}. The second of one
   * name has {@code #2} after it.
   */
  public Map<String, Worker> workers() {
    return workers;
  }

  @Override
  public void afterSingletonsInstantiated() {
    listeners = finder.get();
  }

  @Override
  public synchronized void start() {
    if (running) {
      return;
    }
    Map<String, Worker> started = new LinkedHashMap<>();
    try {
      listeners.forEach(listener -> started.put(listener.name(), listener.start()));
    } catch (RuntimeException e) {
      drain(started.values());
      throw e;
    }
    workers = Collections.unmodifiableMap(started);
    running = true;
    if (!started.isEmpty()) {
      // Workers' own threads are daemons, which would let a JVM with no web server exit.
      Thread keepAlive = new Thread(() -> awaitEnd(started.values()), "braid-listeners");
      keepAlive.setDaemon(false);
      keepAlive.start();
    }
  }

  @Override
  public synchronized void stop() {
    drain(workers.values());
    running = false;
  }

  private void drain(Collection<Worker> stopping) {
    for (Worker worker : stopping) {
      var unused = worker.stop(shutdownTimeout);
    }
    awaitEnd(stopping);
  }

  /** A worker logs its own failure. */
  private static void awaitEnd(Collection<Worker> all) {
    Mono.when(all.stream().map(worker -> worker.terminated().onErrorComplete()).toList()).block();
  }

  @Override
  public boolean isRunning() {
    return running;
  }

  @Override
  public int getPhase() {
    return PHASE;
  }
}
