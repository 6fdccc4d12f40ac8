package dev.braid.delivery.webhook;

import dev.braid.delivery.Shift;
import dev.braid.delivery.Sink;
import java.io.IOException;
import java.util.random.RandomGenerator;

/**
 * Stores a round of requests, sends them in order, and then moves the checkpoint past them. A try
 * after a failure and a takeover after a crash are the same thing: both begin with the stored
 * round.
 */
final class WebhookSink implements Sink {
  private final Receiver receiver;
  private final int maxBodyBytes;
  private final RandomGenerator random;

  WebhookSink(Receiver receiver, int maxBodyBytes, RandomGenerator random) {
    this.receiver = receiver;
    this.maxBodyBytes = maxBodyBytes;
    this.random = random;
  }

  @Override
  public void deliver(Shift shift) throws IOException, InterruptedException {
    Round last = Round.of(shift.note(), shift.checkpoint(), random);
    if (!send(last, shift)) {
      return;
    }
    Packer packer = new Packer(shift.read(last.end()), maxBodyBytes, random);
    for (Round round; (round = packer.next(last)) != null; last = round) {
      Round stored = Packer.isUnstored(round, last) ? last.after(last.requests().size()) : round;
      if (!(round.requests().isEmpty() || shift.save(shift.checkpoint(), stored.toNote()))
          || !send(round, shift)) {
        return;
      }
    }
  }

  /** Says whether all was accepted. If not, the note is what is left. */
  private boolean send(Round round, Shift shift) throws IOException, InterruptedException {
    int size = round.requests().size();
    int accepted = 0;
    try {
      for (; accepted < size && !shift.isOver(); accepted++) {
        receiver.post(round.requests().get(accepted));
        shift.reached();
      }
    } finally {
      if (accepted > 0 || size == 0) {
        shift.advance(
            accepted == size ? round.end() : shift.checkpoint(), round.after(accepted).toNote());
      }
    }
    return accepted == size;
  }

  @Override
  public void close() {
    receiver.close();
  }
}
