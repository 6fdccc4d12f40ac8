/** All that a database defines at one moment: its tables, and the streams and views on them. */
@NullMarked
package dev.braid.engine.catalog;

import org.jspecify.annotations.NullMarked;
