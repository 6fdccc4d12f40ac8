/** The captured table: its columns, its keys, and its rows and images as events. */
@NullMarked
package dev.braid.core.sql.phoenix.table;

import org.jspecify.annotations.NullMarked;
