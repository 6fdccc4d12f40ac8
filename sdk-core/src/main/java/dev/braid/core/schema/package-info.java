/** Names, columns and the versions of a table's shape, and the layout of a row. */
@NullMarked
package dev.braid.core.schema;

import org.jspecify.annotations.NullMarked;
