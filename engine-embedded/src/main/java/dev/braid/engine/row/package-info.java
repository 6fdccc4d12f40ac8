/** Stored rows: their bytes, and how a write changes them. */
@NullMarked
package dev.braid.engine.row;

import org.jspecify.annotations.NullMarked;
