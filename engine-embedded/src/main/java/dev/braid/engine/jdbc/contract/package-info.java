/** What JDBC asks of all its objects: checked arguments, typed failures and unwrapping. */
@NullMarked
package dev.braid.engine.jdbc.contract;

import org.jspecify.annotations.NullMarked;
