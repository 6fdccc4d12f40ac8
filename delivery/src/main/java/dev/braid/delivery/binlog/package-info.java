/** Delivers a stream as a MySQL binlog: files, and a server that replicas follow. */
@NullMarked
package dev.braid.delivery.binlog;

import org.jspecify.annotations.NullMarked;
