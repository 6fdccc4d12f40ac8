/** Plans and runs SELECT. */
@NullMarked
package dev.braid.engine.query;

import org.jspecify.annotations.NullMarked;
