package dev.braid.server.console;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A change stream that the engine delivers by itself.
 *
 * @param stream the stream's name as SHOW gives it
 * @param lag in milliseconds
 */
record DeliveryReport(
    String stream,
    String kind,
    String target,
    String state,
    long lag,
    @Nullable String error,
    List<LagHistory.Sample> history) {}
