/** Regrouping rows into whole transactions, in commit order and bounded memory. */
@NullMarked
package dev.braid.core.transaction;

import org.jspecify.annotations.NullMarked;
