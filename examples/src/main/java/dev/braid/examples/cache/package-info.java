/** A local cache that a change listener keeps right, also when rows expire. */
@NullMarked
package dev.braid.examples.cache;

import org.jspecify.annotations.NullMarked;
