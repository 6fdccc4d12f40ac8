/** What the benchmarks write, and how a reader is held to it. */
@NullMarked
package dev.braid.benchmarks.workload;

import org.jspecify.annotations.NullMarked;
