package dev.braid.delivery.webhook;

import dev.braid.core.ChangeEvent;
import dev.braid.delivery.Shift;
import dev.braid.delivery.Sink;
import dev.braid.reactor.ChangeStream;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.random.RandomGenerator;

/**
 * Stores the {@link Plan} of a round of requests, sends them in order, and moves the checkpoint
 * past them. A try after a failure and a takeover after a crash are the same thing: both begin with
 * the stored plan.
 */
final class WebhookSink implements Sink {
  private final ChangeStream stream;
  private final Receiver receiver;
  private final int maxBodyBytes;
  private final boolean repeatable;
  private final RandomGenerator random;

  /** A stream is repeatable if reading it again gives the same events in the same order. */
  WebhookSink(
      ChangeStream stream,
      Receiver receiver,
      int maxBodyBytes,
      boolean repeatable,
      RandomGenerator random) {
    this.stream = stream;
    this.receiver = receiver;
    this.maxBodyBytes = maxBodyBytes;
    this.repeatable = repeatable;
    this.random = random;
  }

  @Override
  public void deliver(Shift shift) throws IOException, InterruptedException {
    Plan plan = Plan.read(shift.note());
    Lookup lookup = plan.lookup();
    ChangeEvent found = lookup == null ? null : shift.await(lookup.in(stream));
    if (lookup != null && found != null) {
      List<Request> again =
          List.of(plan.extents().get(0).claim(Packer.alone(found, lookup, random)));
      if (!shift.save(shift.checkpoint(), note(again))) {
        return;
      }
      plan = new Plan(List.of(), again, null);
    }
    if (!send(plan.requests(), shift, () -> {})) {
      return;
    }
    Packer packer =
        new Packer(shift.read(shift.checkpoint()), shift.checkpoint(), maxBodyBytes, random);
    for (List<Request> round = packer.repeat(plan.extents());
        round != null;
        round = packer.next()) {
      if (round.isEmpty()) {
        shift.advance(packer.position(), note(round));
      } else if (!shift.save(shift.checkpoint(), note(round))
          || !send(round, shift, packer::packAhead)) {
        return;
      }
    }
  }

  /** Says whether all were accepted. If not, the note has the rest. */
  private boolean send(List<Request> round, Shift shift, Receiver.Meanwhile meanwhile)
      throws IOException, InterruptedException {
    int accepted = 0;
    try {
      for (; accepted < round.size() && !shift.isOver(); accepted++) {
        receiver.post(round.get(accepted), meanwhile);
        shift.reached();
      }
    } finally {
      if (accepted > 0) {
        shift.advance(
            Objects.requireNonNullElse(round.get(accepted - 1).end(), shift.checkpoint()),
            note(round.subList(accepted, round.size())));
      }
    }
    return accepted == round.size();
  }

  private byte[] note(List<Request> round) throws IOException {
    if (repeatable) {
      return Plan.ofExtents(round);
    }
    Lookup lookup = round.size() == 1 ? round.get(0).lookup() : null;
    return lookup == null ? Plan.ofBodies(round) : Plan.ofLookup(round.get(0), lookup);
  }

  @Override
  public void close() {
    receiver.close();
  }
}
