package dev.braid.core;

import dev.braid.core.time.Hlc;

/** All that one commit changed in the streams that are read. A snapshot is one transaction too. */
public interface Transaction {
  Hlc timestamp();

  /**
   * The changes, one for each row. They can be gone through any number of times. A very large
   * transaction is read from a temporary file as it is gone through, which blocks.
   */
  Iterable<ChangeEvent> changes();

  /**
   * Resumes just after this transaction. Store it with your data to apply each one exactly once.
   */
  Position position();
}
