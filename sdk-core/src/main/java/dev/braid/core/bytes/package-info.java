/** The byte-level reading and writing that every stored format is made of. */
@NullMarked
package dev.braid.core.bytes;

import org.jspecify.annotations.NullMarked;
