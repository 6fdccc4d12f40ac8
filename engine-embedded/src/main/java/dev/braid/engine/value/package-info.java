/** The rules of SQL values: their types, their order and their conversions. */
@NullMarked
package dev.braid.engine.value;

import org.jspecify.annotations.NullMarked;
