/** The JDBC driver, its connections and its statements. It knows the database only as a session. */
@NullMarked
package dev.braid.engine.jdbc;

import org.jspecify.annotations.NullMarked;
