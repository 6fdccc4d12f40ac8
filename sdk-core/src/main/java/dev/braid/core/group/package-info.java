/** Consumer groups: shared state, leases, balancing, and one member's part in them. */
@NullMarked
package dev.braid.core.group;

import org.jspecify.annotations.NullMarked;
