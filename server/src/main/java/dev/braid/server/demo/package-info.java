/** The demo: a table, and a consumer that keeps a copy of it. */
@NullMarked
package dev.braid.server.demo;

import org.jspecify.annotations.NullMarked;
