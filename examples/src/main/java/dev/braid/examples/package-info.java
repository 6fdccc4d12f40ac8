/** Small programs that use Braid. */
@NullMarked
package dev.braid.examples;

import org.jspecify.annotations.NullMarked;
