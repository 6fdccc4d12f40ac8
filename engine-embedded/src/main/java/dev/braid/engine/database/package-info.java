/** Opens databases by URL, and changes their tables. */
@NullMarked
package dev.braid.engine.database;

import org.jspecify.annotations.NullMarked;
