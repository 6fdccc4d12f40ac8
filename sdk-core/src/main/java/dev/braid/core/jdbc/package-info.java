/** The few JDBC calls that the SQL source and the SQL checkpoint store share. */
@NullMarked
package dev.braid.core.jdbc;

import org.jspecify.annotations.NullMarked;
