/** Measurements of whole paths. Each one checks that what it read is complete and right. */
@NullMarked
package dev.braid.benchmarks;

import org.jspecify.annotations.NullMarked;
