/**
 * One worker as a state machine: its leases, its share, and the order in which its handlers run.
 */
@NullMarked
package dev.braid.core.group.member;

import org.jspecify.annotations.NullMarked;
