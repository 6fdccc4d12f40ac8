/** Runs the statements that change rows, the catalog or the partitions. */
@NullMarked
package dev.braid.engine.statement;

import org.jspecify.annotations.NullMarked;
