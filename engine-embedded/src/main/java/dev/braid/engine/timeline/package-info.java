/** The order of writes, their timestamps, and the moment at which each becomes known. */
@NullMarked
package dev.braid.engine.timeline;

import org.jspecify.annotations.NullMarked;
