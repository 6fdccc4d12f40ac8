/** Every feature through every interface, at a size and at ten times that size. */
@NullMarked
package dev.braid.benchmarks.wide;

import org.jspecify.annotations.NullMarked;
