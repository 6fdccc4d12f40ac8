/** A session across HTTP: the client's end, the server's end, and the bytes between them. */
@NullMarked
package dev.braid.engine.remote;

import org.jspecify.annotations.NullMarked;
