/** Captures as the SDK reads them. */
@NullMarked
package dev.braid.engine.feed;

import org.jspecify.annotations.NullMarked;
