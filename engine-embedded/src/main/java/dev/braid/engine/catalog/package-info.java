/** Tables, their columns, keys and CDC objects, as immutable values. */
@NullMarked
package dev.braid.engine.catalog;

import org.jspecify.annotations.NullMarked;
