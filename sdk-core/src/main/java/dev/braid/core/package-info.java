/** What consumers see: change events, rows, positions, starting points and failures. */
@NullMarked
package dev.braid.core;

import org.jspecify.annotations.NullMarked;
