package dev.braid.spring;

import dev.braid.core.ChangeEvent;
import dev.braid.core.Transaction;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Calls a method of a bean with a stream's changes, from the application's start to its shutdown.
 *
 * <p>The method takes one of a {@link ChangeEvent}, a {@link Change}, a {@code List} of either, or
 * a {@link Transaction}. It returns {@code void}, or a publisher or future that completes when the
 * change is finished. It is called on Braid's threads and may block. A call that fails is made
 * again with backoff, and its partition starts nothing new until it succeeds.
 *
 * <p>Every attribute takes <code>${...}</code> placeholders.
 */
@Documented
@Target({ElementType.METHOD, ElementType.ANNOTATION_TYPE})
@Retention(RetentionPolicy.RUNTIME)
public @interface ChangeListener {
  /** The CDC objects to read, whose names resolve as in SQL. */
  String[] stream();

  /**
   * The consumer group, whose progress is stored and whose instances share the changes. With none,
   * every instance sees every change, and nothing is stored.
   */
  String group() default "";

  /**
   * Where to begin: {@code earliest}, {@code now}, {@code snapshot} or an instant such as {@code
   * 2030-01-01T00:00:00Z}. The default is {@code earliest} with a group, which heeds it only when
   * it is new, and {@code now} without.
   */
  String start() default "";

  /** How many calls may run at once. A row's changes never overlap or reorder. */
  String concurrency() default "1";
}
