/** Transactions, and the one queue through which everything is written. */
@NullMarked
package dev.braid.engine.commit;

import org.jspecify.annotations.NullMarked;
