/** Where consumer groups keep their leases and checkpoints. */
@NullMarked
package dev.braid.core.checkpoint;

import org.jspecify.annotations.NullMarked;
