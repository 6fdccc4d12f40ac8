/** Tables, event lines and drawings, for people at a terminal. */
@NullMarked
package dev.braid.server.text;

import org.jspecify.annotations.NullMarked;
