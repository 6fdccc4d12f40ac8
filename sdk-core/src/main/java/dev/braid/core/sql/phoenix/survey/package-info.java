/** What a stream looks like now: its status, its partitions, and how far they can be read. */
@NullMarked
package dev.braid.core.sql.phoenix.survey;

import org.jspecify.annotations.NullMarked;
