/** A directory of binlog files: what is durable in it, and how that is added to and read. */
@NullMarked
package dev.braid.delivery.binlog.file;

import org.jspecify.annotations.NullMarked;
