package dev.braid.engine.capture;

import dev.braid.core.time.Hlc;
import dev.braid.engine.catalog.Coverage;

/**
 * A capture at one moment.
 *
 * @param coverage with every split, merge and schema change up to {@code resolved}, and none after
 */
public record StreamState(Coverage coverage, Hlc resolved) {}
