package dev.braid.core.source;

import dev.braid.core.BraidException;
import java.util.ServiceLoader;

/** Opens the URLs that are read in another way than through SQL. Found by {@link ServiceLoader}. */
public interface ChangeSourceProvider {
  boolean accepts(String url);

  /**
   * Opens a URL that this provider accepts.
   *
   * @throws BraidException if the URL is wrong or the database cannot be opened
   */
  ChangeSource open(String url);
}
