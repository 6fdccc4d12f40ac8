package dev.braid.delivery.webhook;

import com.google.common.collect.Comparators;
import dev.braid.core.BraidException;
import dev.braid.delivery.Outage;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What an answer that is no success means. */
final class Answer {
  /** A timeout, a repeat that is still being handled, too early, too many. */
  private static final Set<Integer> PASSING = Set.of(408, 409, 425, 429);

  /** A mistaken header must not stop a stream for days. */
  private static final Duration LONGEST_WAIT = Duration.ofHours(1);

  private Answer() {}

  /**
   * Returns only for a success.
   *
   * @throws BraidException for a refusal that the same request would meet again
   */
  static void judge(int status, @Nullable String retryAfter, Request request, Instant now)
      throws Outage {
    String answered = "The receiver answered " + status + " to " + request.id() + ". ";
    if (status / 100 == 2) {
      return;
    } else if (status >= 500 || PASSING.contains(status)) {
      throw new Outage(answered.strip(), waitOf(retryAfter, now), null);
    }
    String remedy =
        switch (status) {
          case 401, 403 -> "Check that it has this webhook's secret";
          case 413 -> "Let it take a body of " + request.body().length + " bytes";
          default ->
              status / 100 == 3
                  ? "Redirects are not followed, so have it answer at this URL"
                  : "Mend it";
        };
    throw new BraidException(answered + remedy + ", and resume the delivery. Nothing is lost.");
  }

  /** {@code Retry-After} is seconds or a date. Anything else asks for no wait. */
  static Duration waitOf(@Nullable String retryAfter, Instant now) {
    String text = retryAfter == null ? "0" : retryAfter.strip();
    try {
      Duration wait =
          text.matches("\\d{1,18}")
              ? Duration.ofSeconds(Long.parseLong(text))
              : Duration.between(
                  now, ZonedDateTime.parse(text, DateTimeFormatter.RFC_1123_DATE_TIME).toInstant());
      return Comparators.min(Comparators.max(wait, Duration.ZERO), LONGEST_WAIT);
    } catch (DateTimeException e) {
      return Duration.ZERO;
    }
  }
}
