/** The source that reads a Braid server. */
@NullMarked
package dev.braid.reactor.http;

import org.jspecify.annotations.NullMarked;
