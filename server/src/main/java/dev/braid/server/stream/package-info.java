/** Streams for clients with no SDK: long-poll and server-sent events. */
@NullMarked
package dev.braid.server.stream;

import org.jspecify.annotations.NullMarked;
