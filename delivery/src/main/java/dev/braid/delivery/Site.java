package dev.braid.delivery;

import dev.braid.reactor.ChangeStream;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Where a delivery runs.
 *
 * @param directory that of the file database that runs it; null in memory, and outside the engine
 */
public record Site(ChangeStream stream, String group, @Nullable Path directory) {}
