/** Turns SQL text into statements and expressions. Nothing here knows of a database. */
@NullMarked
package dev.braid.engine.syntax;

import org.jspecify.annotations.NullMarked;
