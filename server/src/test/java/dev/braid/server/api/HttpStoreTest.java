package dev.braid.server.api;

import dev.braid.core.checkpoint.CheckpointStore;
import dev.braid.reactor.StoreContract;
import dev.braid.reactor.TestDatabase;
import dev.braid.reactor.http.HttpSourceProvider;
import dev.braid.server.http.Binding;
import dev.braid.server.http.Limits;
import org.junit.jupiter.api.AfterEach;

class HttpStoreTest extends StoreContract {
  private Server server;

  @Override
  protected CheckpointStore store(TestDatabase database) {
    server = new Server(database.url, Binding.loopback(0), Limits.standard());
    return new HttpSourceProvider().open(server.url()).checkpoints();
  }

  @AfterEach
  void stop() {
    server.close();
  }
}
