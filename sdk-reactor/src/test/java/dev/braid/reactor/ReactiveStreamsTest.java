package dev.braid.reactor;

import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.braid.core.ChangeEvent;
import java.lang.reflect.InvocationTargetException;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.opentest4j.TestAbortedException;
import org.reactivestreams.Publisher;
import org.reactivestreams.tck.PublisherVerification;
import org.reactivestreams.tck.TestEnvironment;
import org.testng.SkipException;

/** Runs the Reactive Streams TCK, which is written for TestNG, on {@code events()}. */
class ReactiveStreamsTest {
  private static final TestDatabase DB = new TestDatabase();
  private static final Braid BRAID = Braid.connect(DB.url);

  @AfterAll
  static void close() {
    BRAID.close();
    DB.close();
  }

  /** The rules, on tables that have as many changes as each rule asks for. */
  public static final class Rules extends PublisherVerification<ChangeEvent> {
    private final Set<Long> made = new HashSet<>();

    Rules() {
      super(new TestEnvironment(10_000, 50, 10), 300);
    }

    @Override
    public Publisher<ChangeEvent> createPublisher(long elements) {
      String table = "t" + elements;
      if (made.add(elements)) {
        DB.run(
            "CREATE TABLE " + table + " (id BIGINT PRIMARY KEY)",
            "CREATE CDC " + table + "_cdc ON " + table);
        // One rule asks for 2^31 - 1 elements, only to overflow the demand, and cancels after a
        // few.
        DB.run(
            LongStream.range(0, Math.min(elements, 200))
                .mapToObj(id -> "UPSERT INTO " + table + " VALUES (" + id + ")")
                .toArray(String[]::new));
      }
      ChangeStream stream = BRAID.stream(table + "_cdc");
      return (elements > 200 ? stream : stream.untilNow()).events();
    }

    @Override
    public Publisher<ChangeEvent> createFailedPublisher() {
      return BRAID.stream("missing").events();
    }
  }

  @TestFactory
  Stream<DynamicTest> eventsPassTheTck() {
    Rules rules = new Rules();
    return Arrays.stream(Rules.class.getMethods())
        .filter(
            rule ->
                rule.isAnnotationPresent(org.testng.annotations.Test.class)
                    && !rule.getName().startsWith("untested"))
        .map(
            rule ->
                dynamicTest(
                    rule.getName(),
                    () -> {
                      rules.setUp();
                      try {
                        rule.invoke(rules);
                      } catch (InvocationTargetException e) {
                        throw e.getCause() instanceof SkipException skip
                            ? new TestAbortedException(skip.getMessage())
                            : e.getCause();
                      }
                    }));
  }
}
