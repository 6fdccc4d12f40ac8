package dev.braid.engine.capture;

import dev.braid.core.time.Hlc;
import java.time.Instant;

/** A reader's wish that the changes after a timestamp be kept. */
public record Hold(String holder, Hlc after, Instant seenAt) {}
