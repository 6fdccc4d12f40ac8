package dev.braid.core;

/** The images that an event can carry. Its key is always there. */
public enum Scope {
  /** {@link ChangeEvent#before}. */
  PRE,
  /** {@link ChangeEvent#after}. */
  POST,
  /** {@link ChangeEvent#changed}. */
  CHANGE
}
