/** The one reader: what to read next, in bounded memory, with parents before children. */
@NullMarked
package dev.braid.core.reader;

import org.jspecify.annotations.NullMarked;
