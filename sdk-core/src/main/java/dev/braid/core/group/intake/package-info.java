/** What a lease is on, and how its work is read: as events, batches, transactions or a turn. */
@NullMarked
package dev.braid.core.group.intake;

import org.jspecify.annotations.NullMarked;
