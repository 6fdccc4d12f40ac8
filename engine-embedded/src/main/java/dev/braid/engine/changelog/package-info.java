/** Each table's changes in commit order, and the ways to read them. */
@NullMarked
package dev.braid.engine.changelog;

import org.jspecify.annotations.NullMarked;
