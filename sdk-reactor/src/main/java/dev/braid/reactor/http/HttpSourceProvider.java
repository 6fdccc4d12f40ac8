package dev.braid.reactor.http;

import dev.braid.core.BraidException;
import dev.braid.core.source.ChangeSource;
import dev.braid.core.source.ChangeSourceProvider;
import dev.braid.core.wire.Endpoint;
import dev.braid.core.wire.ServerClient;
import java.sql.SQLException;

/** Opens {@code http:} and {@code https:} URLs for the SDK, also behind {@code jdbc:braid:}. */
public final class HttpSourceProvider implements ChangeSourceProvider {
  @Override
  public boolean accepts(String url) {
    return Endpoint.accepts(url);
  }

  @Override
  public ChangeSource open(String url) {
    ChangeSource source = new HttpSource(new Link(new ServerClient(Endpoint.parse(url, null))));
    try {
      source.streams();
      return source;
    } catch (SQLException e) {
      throw new BraidException(String.valueOf(e.getMessage()), e);
    }
  }
}
