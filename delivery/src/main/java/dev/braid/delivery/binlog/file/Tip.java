package dev.braid.delivery.binlog.file;

import dev.braid.core.Position;

/**
 * The end of a whole group, or of the head of a file.
 *
 * @param position the stream has nothing up to here that is not before the place, and nothing later
 *     that is
 */
public record Tip(Place place, Position position) {}
