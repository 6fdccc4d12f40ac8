package dev.braid.server.console;

import dev.braid.core.wire.Endpoint;
import dev.braid.engine.jdbc.BraidDataSource;
import dev.braid.reactor.Braid;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * What a console looks at.
 *
 * @param label its URL, with no options, since those may hold a secret
 * @param engine SQL on the same database if that is Braid's engine, which alone has deliveries
 * @param served whether the console's own server is the way to this database
 */
public record Source(Braid braid, String label, @Nullable DataSource engine, boolean served) {
  private static final String ENGINE = "jdbc:braid:";

  /** The source that a connection to this URL reads. */
  public static Source of(Braid braid, String url, boolean served) {
    String jdbc =
        Endpoint.accepts(url) ? url.strip().replaceFirst("(?i)^(jdbc:braid:)?", ENGINE) : url;
    return new Source(
        braid,
        url.replaceFirst("(?s)[?;].*", "").strip(),
        jdbc.startsWith(ENGINE) ? new BraidDataSource(jdbc) : null,
        served);
  }
}
