/** What a Braid server and its clients say to each other, and the client's side of HTTP. */
@NullMarked
package dev.braid.core.wire;

import org.jspecify.annotations.NullMarked;
