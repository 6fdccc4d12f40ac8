/** What a cursor stores of a partition: how far it is read, and a digest of what was delivered. */
@NullMarked
package dev.braid.core.sql.phoenix.bookmark;

import org.jspecify.annotations.NullMarked;
