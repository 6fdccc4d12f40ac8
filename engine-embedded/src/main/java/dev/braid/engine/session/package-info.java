/** What a client of the engine's SQL sees: sessions, prepared statements and their results. */
@NullMarked
package dev.braid.engine.session;

import org.jspecify.annotations.NullMarked;
