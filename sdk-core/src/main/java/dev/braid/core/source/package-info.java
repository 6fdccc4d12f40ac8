/** The port through which the SDK reads a database. */
@NullMarked
package dev.braid.core.source;

import org.jspecify.annotations.NullMarked;
