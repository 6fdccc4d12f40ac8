/** The outputs of the delivery module. */
@NullMarked
package dev.braid.benchmarks.delivery;

import org.jspecify.annotations.NullMarked;
