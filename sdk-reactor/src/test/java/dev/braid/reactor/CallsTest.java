package dev.braid.reactor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.braid.core.BraidException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import reactor.core.Disposable;

@Timeout(60)
class CallsTest {
  private final Calls calls = new Calls("a test", Duration.ofMinutes(5));
  private final AtomicInteger tries = new AtomicInteger();

  @Test
  void anOutageIsToldAndRetriedUntilItEnds() {
    Throwable told =
        calls
            .call(
                () -> {
                  if (tries.incrementAndGet() < 3) {
                    throw new SQLException("down");
                  }
                  return calls.outage();
                })
            .block();

    assertThat(told).hasMessage("down");
    assertThat(calls.outage()).isNull();
  }

  @Test
  void aRefusalIsNotRetried() {
    assertThatThrownBy(
            calls.call(
                    () -> {
                      throw new BraidException("try " + tries.incrementAndGet());
                    })
                ::block)
        .hasMessage("try 1");
  }

  @Test
  void aTryThatIgnoresItsTimeLimitIsLeftBehind() {
    CountDownLatch answered = new CountDownLatch(1);
    String answer =
        new Calls("a test", Duration.ofMillis(200))
            .call(
                () -> {
                  if (tries.incrementAndGet() > 1) {
                    return "a later try";
                  }
                  Uninterruptibles.awaitUninterruptibly(answered);
                  return "the first try";
                })
            .block();
    answered.countDown();

    assertThat(answer).isEqualTo("a later try");
  }

  @Test
  void cancellingInterruptsTheTry() throws InterruptedException {
    CountDownLatch begun = new CountDownLatch(1);
    CountDownLatch interrupted = new CountDownLatch(1);
    Disposable call =
        calls
            .call(
                () -> {
                  begun.countDown();
                  try {
                    new CountDownLatch(1).await();
                  } finally {
                    interrupted.countDown();
                  }
                  return true;
                })
            .subscribe();
    begun.await();

    call.dispose();

    interrupted.await();
    assertThat(calls.outage()).isNull();
  }
}
