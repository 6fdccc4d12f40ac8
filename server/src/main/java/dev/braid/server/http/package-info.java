/** What all routes share: the listener, the guard, the limits, and the form of errors. */
@NullMarked
package dev.braid.server.http;

import org.jspecify.annotations.NullMarked;
