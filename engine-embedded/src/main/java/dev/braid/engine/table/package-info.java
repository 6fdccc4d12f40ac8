/** A table as an immutable value: its columns, keys, rules and CDC objects. */
@NullMarked
package dev.braid.engine.table;

import org.jspecify.annotations.NullMarked;
