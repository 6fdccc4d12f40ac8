/** How a table's keys are divided, now and in the past. */
@NullMarked
package dev.braid.engine.partition;

import org.jspecify.annotations.NullMarked;
