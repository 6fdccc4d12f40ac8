/** The server: a database behind its routes. */
@NullMarked
package dev.braid.server.api;

import org.jspecify.annotations.NullMarked;
