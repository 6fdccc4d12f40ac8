/** The bytes of a MySQL binlog's events, and Braid's tables and types as MySQL has them. */
@NullMarked
package dev.braid.delivery.binlog.event;

import org.jspecify.annotations.NullMarked;
