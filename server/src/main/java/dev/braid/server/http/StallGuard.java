package dev.braid.server.http;

import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPromise;
import io.netty.handler.timeout.IdleStateEvent;
import io.netty.handler.timeout.IdleStateHandler;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/**
 * Drops a client that takes no more of what is being written to it. Netty's write timeout is for a
 * whole write, and would never let a large page through a slow network.
 */
final class StallGuard extends IdleStateHandler {
  private int unfinished;

  StallGuard(Duration stall) {
    super(true, 0, stall.toMillis(), 0, TimeUnit.MILLISECONDS);
  }

  @Override
  public void write(ChannelHandlerContext context, Object message, ChannelPromise promise)
      throws Exception {
    unfinished++;
    super.write(context, message, promise.unvoid().addListener(done -> unfinished--));
  }

  @Override
  protected void channelIdle(ChannelHandlerContext context, IdleStateEvent notice) {
    // Only from its second notice on does Netty keep silent about a write that has moved.
    if (unfinished > 0 && !notice.isFirst()) {
      var unused = context.close();
    }
  }
}
