/**
 * Gives expressions their types and evaluates them. A statement is bound anew for each run, with
 * its parameters as constants.
 */
@NullMarked
package dev.braid.engine.expression;

import org.jspecify.annotations.NullMarked;
