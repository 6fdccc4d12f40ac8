/** What the names in an expression stand for. */
@NullMarked
package dev.braid.engine.names;

import org.jspecify.annotations.NullMarked;
