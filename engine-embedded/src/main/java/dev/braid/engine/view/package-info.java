/** Materialized views that aggregate a stream's events as they come. */
@NullMarked
package dev.braid.engine.view;

import org.jspecify.annotations.NullMarked;
