/** The braid command and its subcommands. */
@NullMarked
package dev.braid.server.command;

import org.jspecify.annotations.NullMarked;
