/** Support for testing code that consumes changes, with no cluster. */
@NullMarked
package dev.braid.test;

import org.jspecify.annotations.NullMarked;
