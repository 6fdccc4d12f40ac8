/** The port by which the engine runs the deliveries that are declared in SQL. */
@NullMarked
package dev.braid.core.delivery;

import org.jspecify.annotations.NullMarked;
