/** Braid for Spring Boot: a connection bean, change listeners, server-sent events and health. */
@NullMarked
package dev.braid.spring;

import org.jspecify.annotations.NullMarked;
