package dev.braid.core.machine;

import java.util.ArrayList;
import java.util.List;

/** What a machine wants done, and when it wants to be polled again at the latest. */
public final class Outbox {
  public static final long NEVER = Long.MAX_VALUE;

  private final List<Command<?>> commands = new ArrayList<>();
  private long wakeAt = NEVER;

  public void send(Command<?> command) {
    commands.add(command);
  }

  /** Whether a time has come. If not, the machine is polled again when it has. */
  public boolean isDue(long time, long now) {
    if (time > now) {
      pollBy(time);
    }
    return time <= now;
  }

  public void pollBy(long time) {
    wakeAt = Math.min(wakeAt, time);
  }

  public List<Command<?>> commands() {
    return commands;
  }

  public long wakeAt() {
    return wakeAt;
  }
}
