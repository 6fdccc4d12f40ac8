/** What keeps a database in shape: splits and merges, retention, and giving back space. */
@NullMarked
package dev.braid.engine.upkeep;

import org.jspecify.annotations.NullMarked;
