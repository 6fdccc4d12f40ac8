/** Takes samples of time and memory, in JVMs of their own, and prints them as Markdown. */
@NullMarked
package dev.braid.benchmarks.measure;

import org.jspecify.annotations.NullMarked;
