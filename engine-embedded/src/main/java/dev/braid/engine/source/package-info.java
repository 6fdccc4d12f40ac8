/** The SDK's way into an engine in the same JVM, woken by commits. */
@NullMarked
package dev.braid.engine.source;

import org.jspecify.annotations.NullMarked;
