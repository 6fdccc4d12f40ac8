package dev.braid.engine.source;

import dev.braid.core.BraidException;
import dev.braid.core.source.ChangeSource;
import dev.braid.core.source.ChangeSourceProvider;
import dev.braid.core.wire.Endpoint;
import dev.braid.engine.database.Database;
import dev.braid.engine.error.EngineException;

/** Opens {@code jdbc:braid:} URLs for the SDK. */
public final class EmbeddedSourceProvider implements ChangeSourceProvider {
  private static final String PREFIX = "jdbc:braid:";

  /** A misspelt Braid URL is accepted too, so that it gets the engine's advice. */
  @Override
  public boolean accepts(String url) {
    return url.regionMatches(true, 0, PREFIX, 0, PREFIX.length()) && !Endpoint.accepts(url);
  }

  @Override
  public ChangeSource open(String url) {
    try {
      return new EmbeddedSource(Database.open(url));
    } catch (EngineException e) {
      throw new BraidException(e.getMessage(), e);
    }
  }
}
