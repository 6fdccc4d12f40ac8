package dev.braid.core.simulation;

import dev.braid.core.machine.Command;
import dev.braid.core.machine.Machine;
import dev.braid.core.machine.Outbox;
import dev.braid.core.reader.Reading;

/**
 * A simulated process that drives one machine. Its clock runs at a rate of its own, it can be
 * frozen or killed, and while the world is faulty its calls fail, lose their replies and take
 * effect late.
 */
public final class Host {
  private final World world;
  private final double rate;
  private final long offset;
  private Machine machine;
  private Runnable afterPoll;
  private long frozenUntil;
  private long timerAt = Outbox.NEVER;
  private boolean dead;

  public Host(World world) {
    this.world = world;
    this.rate = world.faulty ? 0.9 + world.random.nextDouble(0.2) : 1;
    this.offset = world.random.nextLong(1_000_000 * World.MILLI);
  }

  public long clock() {
    return offset + (long) (world.now() * rate);
  }

  public void run(Machine machine, Reading reading, Runnable afterPoll) {
    this.machine = machine;
    this.afterPoll = afterPoll;
    if (reading.watched()) {
      reading
          .feeds()
          .forEach(feed -> feed.watch(() -> world.within(1, () -> input(machine::wake)), true));
    }
    input(() -> {});
  }

  public void freeze(long millis) {
    frozenUntil = Math.max(frozenUntil, world.now() + millis * World.MILLI);
  }

  public void kill() {
    dead = true;
  }

  public boolean isDead() {
    return dead;
  }

  /** Runs an action in the process, once it can run. */
  public void execute(Runnable action) {
    if (world.now() < frozenUntil) {
      world.after(
          frozenUntil - world.now() + world.random.nextLong(World.MILLI), () -> execute(action));
    } else if (!dead) {
      action.run();
    }
  }

  public void input(Runnable input) {
    execute(
        () -> {
          Outbox outbox = new Outbox();
          input.run();
          machine.poll(outbox);
          outbox.commands().forEach(this::send);
          long wakeAt = outbox.wakeAt();
          if (wakeAt < timerAt) {
            timerAt = wakeAt;
            world.after(
                (long) ((wakeAt - clock()) / rate) + 2,
                () -> {
                  if (timerAt == wakeAt) {
                    input(() -> timerAt = Outbox.NEVER);
                  }
                });
          }
          afterPoll.run();
        });
  }

  private <R> void send(Command<R> command) {
    if (world.fault(0.05)) {
      // The call times out and is made again, and the first may still arrive, after later calls.
      if (world.chance(0.5)) {
        world.within(1_500, () -> call(command));
      }
      world.within(400, () -> execute(() -> send(command)));
      return;
    }
    world.within(
        4,
        () -> {
          R result = call(command);
          if (world.fault(0.05)) {
            world.within(400, () -> execute(() -> send(command)));
          } else {
            world.within(
                world.fault(0.02) ? 1_200 : 4, () -> input(() -> command.onReply().accept(result)));
          }
        });
  }

  private static <R> R call(Command<R> command) {
    try {
      return command.call().call();
    } catch (Exception e) {
      throw new AssertionError(e);
    }
  }
}
