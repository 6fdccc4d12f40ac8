/** Delivers a stream's changes to an output: what all outputs share. */
@NullMarked
package dev.braid.delivery;

import org.jspecify.annotations.NullMarked;
