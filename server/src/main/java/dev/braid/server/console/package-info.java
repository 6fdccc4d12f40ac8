/** The web console: its files, and the two routes that feed it from any source through the SDK. */
@NullMarked
package dev.braid.server.console;

import org.jspecify.annotations.NullMarked;
