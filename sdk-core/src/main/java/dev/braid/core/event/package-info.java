/** Events and rows as views over packed bytes, which every source produces. */
@NullMarked
package dev.braid.core.event;

import org.jspecify.annotations.NullMarked;
