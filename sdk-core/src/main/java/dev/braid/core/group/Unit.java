package dev.braid.core.group;

/**
 * What a lease is on.
 *
 * @param stream its place among the position's parts
 */
record Unit(int stream, String partition) {}
