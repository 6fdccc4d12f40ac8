/** What each CDC object and change stream shows of its tables' logs, and what it has lost. */
@NullMarked
package dev.braid.engine.capture;

import org.jspecify.annotations.NullMarked;
