/** The source that reads changes through JDBC, from Phoenix or from Braid's engine. */
@NullMarked
package dev.braid.core.sql;

import org.jspecify.annotations.NullMarked;
