/** Result sets, and values in the classes that JDBC gives them. */
@NullMarked
package dev.braid.engine.jdbc.result;

import org.jspecify.annotations.NullMarked;
