/** The tables of the SYSTEM schema, whose rows are made from the catalog when they are read. */
@NullMarked
package dev.braid.engine.system;

import org.jspecify.annotations.NullMarked;
