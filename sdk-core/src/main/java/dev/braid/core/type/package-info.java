/** The SQL types. Each family has one class that knows its stored, key, text and JSON forms. */
@NullMarked
package dev.braid.core.type;

import org.jspecify.annotations.NullMarked;
