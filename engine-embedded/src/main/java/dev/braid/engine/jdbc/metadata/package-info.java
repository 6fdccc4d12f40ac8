/** What JDBC tells of a database and of the parameters of a statement. */
@NullMarked
package dev.braid.engine.jdbc.metadata;

import org.jspecify.annotations.NullMarked;
