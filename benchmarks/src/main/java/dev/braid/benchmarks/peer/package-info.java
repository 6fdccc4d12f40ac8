/** Braid beside Debezium's embedded engine on PostgreSQL. */
@NullMarked
package dev.braid.benchmarks.peer;

import org.jspecify.annotations.NullMarked;
