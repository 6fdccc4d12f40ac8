/** Streams and their consumer groups, as SQL and a server see them. */
@NullMarked
package dev.braid.engine.group;

import org.jspecify.annotations.NullMarked;
