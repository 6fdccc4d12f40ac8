package dev.braid.server.http;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelOutboundBuffer;
import io.netty.channel.embedded.EmbeddedChannel;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class StallGuardTest {
  /** Its socket takes only the bytes that the test says it has. */
  private final EmbeddedChannel channel =
      new EmbeddedChannel() {
        @Override
        protected void doWrite(ChannelOutboundBuffer pending) {}
      };

  private void pass(int seconds) {
    for (int i = 0; i < seconds; i++) {
      channel.advanceTimeBy(1, TimeUnit.SECONDS);
      channel.runScheduledPendingTasks();
    }
  }

  @Test
  void aWriteMayTakeAnyTimeWhileItMovesButMayNotStandStill() {
    channel.freezeTime();
    channel.pipeline().addFirst(new StallGuard(Duration.ofSeconds(20)));
    pass(59);
    var unused = channel.writeAndFlush(Unpooled.wrappedBuffer(new byte[100]));
    for (int i = 0; i < 10; i++) {
      pass(18);
      assertThat(channel.isOpen()).isTrue();
      channel.unsafe().outboundBuffer().removeBytes(1);
    }
    pass(41);
    assertThat(channel.isOpen()).isFalse();
  }
}
