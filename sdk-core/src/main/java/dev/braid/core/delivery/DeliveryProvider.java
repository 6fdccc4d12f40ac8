package dev.braid.core.delivery;

import dev.braid.core.BraidException;
import dev.braid.core.Position;
import dev.braid.core.schema.TableName;
import dev.braid.core.source.ChangeSource;
import dev.braid.core.time.Hlc;
import java.nio.file.Path;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Checks and runs deliveries for the engine, which finds it by {@link ServiceLoader}. Calls block.
 */
public interface DeliveryProvider {
  /** The consumer group, on its own stream, that keeps a delivery's progress. */
  String GROUP = "delivery";

  /** The one option of the stream itself that is passed on, for an output that can compact too. */
  String COMPACTION = "COMPACTION";

  /**
   * Checks the options of a CREATE, and touches nothing.
   *
   * @throws BraidException if they are wrong, or a library is missing
   */
  Declaration declare(Map<String, String> options);

  /**
   * Makes a delivery that does nothing until it is opened.
   *
   * @throws BraidException as {@link #declare} does
   */
  Handle create(Hosting hosting);

  /**
   * A delivery as it is to be stored.
   *
   * @param target where it delivers, with no secret in it
   * @param options those given, and any that were generated
   * @param secret a generated one, which the CREATE shows
   * @param since the stream must show the changes after this; null if it starts at the head
   * @param movable whether moving its group changes what it delivers
   */
  record Declaration(
      String kind,
      String target,
      Map<String, String> options,
      @Nullable String secret,
      @Nullable Hlc since,
      boolean needsTransactions,
      boolean movable) {
    @Override
    public String toString() {
      return kind + " to " + target;
    }
  }

  /**
   * What the engine gives a delivery.
   *
   * @param source is closed by the delivery
   * @param start where the stream began
   * @param directory the database's; null if it is in memory
   * @param onEnd is told when the delivery has halted or finished by itself
   */
  record Hosting(
      TableName stream,
      Map<String, String> options,
      ChangeSource source,
      Position start,
      @Nullable Path directory,
      Consumer<DeliveryStatus> onEnd) {
    @Override
    public String toString() {
      return "the delivery of " + stream;
    }
  }

  /** A failure that one option is to blame for, at which SQL can then point. */
  class WrongOption extends BraidException {
    private static final long serialVersionUID = 1;

    private final String option;

    public WrongOption(String option, String message) {
      super(message);
      this.option = option;
    }

    /** Its name, in any case. */
    public String option() {
      return option;
    }
  }

  /** An option that its kind of delivery does not have. */
  final class UnknownOption extends WrongOption {
    private static final long serialVersionUID = 1;

    public UnknownOption(String option, String message) {
      super(option, message);
    }
  }

  /** A delivery that the engine runs. */
  interface Handle {
    /**
     * Takes what it keeps while it is paused too, such as a port, unless it has it.
     *
     * @param patient whether what is taken is tried for again, as nobody is there to be told
     * @throws BraidException if it cannot
     */
    void open(boolean patient);

    /**
     * Opens it and starts to deliver, unless it is delivering.
     *
     * @throws BraidException if it cannot
     */
    void resume();

    /** Returns when nothing more is being sent. */
    void pause();

    DeliveryStatus status();

    /** How far it has delivered, which its checkpoint trails; null until it has had the lease. */
    @Nullable Position position();

    /** Ends it for good. With {@code dropped}, it also removes what it keeps for its stream. */
    void close(boolean dropped);
  }
}
