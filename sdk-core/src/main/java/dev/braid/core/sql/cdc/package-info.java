/**
 * What Phoenix and the engine have in common: the rows of a CDC object and of SYSTEM.CDC_STREAM.
 */
@NullMarked
package dev.braid.core.sql.cdc;

import org.jspecify.annotations.NullMarked;
