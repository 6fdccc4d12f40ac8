/** Everything at once, through faulty networks, for as long as is asked. */
@NullMarked
package dev.braid.benchmarks.soak;

import org.jspecify.annotations.NullMarked;
