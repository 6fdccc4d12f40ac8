package dev.braid.server.api;

import com.google.common.collect.Iterables;
import dev.braid.engine.jdbc.PhoenixRecordingsTest;
import dev.braid.server.http.Binding;
import dev.braid.server.http.Limits;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;

/** Replays what Phoenix answered through a server. */
class HttpRecordingsTest extends PhoenixRecordingsTest {
  private final List<Server> servers = new ArrayList<>();

  @Override
  protected String wayTo(String url) {
    servers.add(new Server(url, Binding.loopback(0), Limits.standard()));
    return "jdbc:braid:" + Iterables.getLast(servers).url();
  }

  @AfterEach
  void stop() {
    servers.forEach(Server::close);
  }
}
