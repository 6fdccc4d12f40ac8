package dev.braid.reactor;

import dev.braid.core.checkpoint.CheckpointStore;

class EngineStoreTest extends StoreContract {
  @Override
  protected CheckpointStore store(TestDatabase database) {
    return CheckpointStore.jdbc(database.dataSource());
  }
}
