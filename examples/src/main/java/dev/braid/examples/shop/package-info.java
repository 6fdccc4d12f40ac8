/** A WebFlux shop whose page follows its orders. */
@NullMarked
package dev.braid.examples.shop;

import org.jspecify.annotations.NullMarked;
