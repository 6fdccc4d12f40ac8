/** Partitions, their graph of splits and merges, and how far a reader has come through it. */
@NullMarked
package dev.braid.core.lineage;

import org.jspecify.annotations.NullMarked;
