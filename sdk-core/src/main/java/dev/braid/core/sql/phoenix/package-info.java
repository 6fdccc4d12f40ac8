/**
 * Reads Apache Phoenix. Times here are the servers' epoch milliseconds, and a range of them runs
 * from after its first bound up to and including its second.
 */
@NullMarked
package dev.braid.core.sql.phoenix;

import org.jspecify.annotations.NullMarked;
