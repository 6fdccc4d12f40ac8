/** Reads tables and CDC objects as rows, seeking by what a query's conditions and order allow. */
@NullMarked
package dev.braid.engine.access;

import org.jspecify.annotations.NullMarked;
