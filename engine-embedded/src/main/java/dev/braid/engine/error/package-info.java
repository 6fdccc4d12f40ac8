/** The one way in which the engine fails, with Phoenix's codes. */
@NullMarked
package dev.braid.engine.error;

import org.jspecify.annotations.NullMarked;
