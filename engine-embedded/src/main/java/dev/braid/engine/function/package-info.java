/** The scalar functions. They know values, and nothing of rows or names. */
@NullMarked
package dev.braid.engine.function;

import org.jspecify.annotations.NullMarked;
