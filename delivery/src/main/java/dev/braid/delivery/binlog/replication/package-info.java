/** MySQL's replication protocol, from the source's side. */
@NullMarked
package dev.braid.delivery.binlog.replication;

import org.jspecify.annotations.NullMarked;
