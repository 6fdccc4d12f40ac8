package dev.braid.delivery;

import com.google.common.collect.Maps;
import dev.braid.core.BraidException;
import dev.braid.core.Position;
import dev.braid.core.Start;
import dev.braid.core.delivery.DeliveryProvider;
import dev.braid.core.delivery.DeliveryStatus;
import dev.braid.core.delivery.DeliveryStatus.State;
import dev.braid.reactor.Braid;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Runs the deliveries that are declared in SQL. The engine finds it by {@link ServiceLoader}. */
public final class HostedDeliveries implements DeliveryProvider {
  /**
   * A request under way gets this long, so that a target that hangs does not hold up a statement or
   * an exit.
   */
  private static final Duration GRACE = Duration.ofSeconds(2);

  @Override
  public Declaration declare(Map<String, String> given) {
    Options options = Options.ofSql(given);
    OutputKind kind = Outputs.kindOf(options);
    if (!kind.options().contains(COMPACTION)) {
      options = Options.ofSql(Maps.filterKeys(given, name -> !name.equals(COMPACTION)));
    }
    String secret = Outputs.newSecret(options);
    if (secret != null) {
      options = options.with("SECRET", secret);
    }
    Output output = Outputs.of(options);
    return new Declaration(
        kind.name(),
        output.target(),
        options.all(),
        secret,
        output.since(),
        output.needsTransactions(),
        output.isMovable());
  }

  @Override
  public Handle create(Hosting hosting) {
    Output output = Outputs.of(Options.ofSql(hosting.options()));
    Braid braid = Braid.of(hosting.source());
    Site site =
        new Site(
            braid.stream(hosting.stream().sql()).from(Start.after(hosting.start())),
            GROUP,
            hosting.directory());
    Delivery delivery =
        new Delivery(
            site,
            output,
            UnaryOperator.identity(),
            end -> {
              if (end.state() == State.HALTED) {
                Run.LOG.log(
                    Level.WARNING,
                    "The stream "
                        + hosting.stream()
                        + " has halted until ALTER CHANGE STREAM ... RESUME: "
                        + end.lastError());
              }
              if (end.state() == State.HALTED || end.state() == State.FINISHED) {
                hosting.onEnd().accept(end);
              }
            });
    return new Handle() {
      @Override
      public void open(boolean patient) {
        delivery.open(patient);
      }

      @Override
      public void resume() {
        delivery.resume();
      }

      @Override
      public void pause() {
        delivery.end(State.PAUSED, GRACE);
      }

      @Override
      public DeliveryStatus status() {
        return delivery.status();
      }

      @Override
      public @Nullable Position position() {
        return delivery.position();
      }

      @Override
      public void close(boolean dropped) {
        try (braid) {
          delivery.stop(GRACE);
          if (dropped) {
            output.discard(site, hosting.start());
          }
        } catch (IOException e) {
          throw new BraidException(
              "What the delivery to " + output.target() + " kept could not be removed: " + e, e);
        }
      }
    };
  }
}
