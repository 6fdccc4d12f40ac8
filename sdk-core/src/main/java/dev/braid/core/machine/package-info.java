/** What a state machine and the runtime that drives it say to each other. */
@NullMarked
package dev.braid.core.machine;

import org.jspecify.annotations.NullMarked;
