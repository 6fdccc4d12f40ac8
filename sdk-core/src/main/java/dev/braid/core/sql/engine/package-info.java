/** Reads Braid's engine through SQL, in commit order. */
@NullMarked
package dev.braid.core.sql.engine;

import org.jspecify.annotations.NullMarked;
