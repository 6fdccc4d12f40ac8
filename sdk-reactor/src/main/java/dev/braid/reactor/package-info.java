/** The SDK's entry points. Start at {@link dev.braid.reactor.Braid}. */
@NullMarked
package dev.braid.reactor;

import org.jspecify.annotations.NullMarked;
