package dev.braid.spring;

import dev.braid.reactor.Processor;
import dev.braid.reactor.Worker;
import java.lang.reflect.Method;

/** A listener that is ready to start. */
record Listener(String name, Method method, Processor processor) {
  Worker start() {
    try {
      return processor.start();
    } catch (RuntimeException e) {
      throw SetupException.in(method, e);
    }
  }
}
