/** Commit timestamps, and instants as people type them. */
@NullMarked
package dev.braid.core.time;

import org.jspecify.annotations.NullMarked;
