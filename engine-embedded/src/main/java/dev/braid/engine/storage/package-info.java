/** RocksDB, and where in it everything lies. */
@NullMarked
package dev.braid.engine.storage;

import org.jspecify.annotations.NullMarked;
