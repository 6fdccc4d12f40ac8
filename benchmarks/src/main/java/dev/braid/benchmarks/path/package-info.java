/** Braid's main paths by themselves: writing, catching up and waiting. */
@NullMarked
package dev.braid.benchmarks.path;

import org.jspecify.annotations.NullMarked;
