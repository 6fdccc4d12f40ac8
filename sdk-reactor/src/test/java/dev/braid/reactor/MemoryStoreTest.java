package dev.braid.reactor;

import dev.braid.core.checkpoint.CheckpointStore;

class MemoryStoreTest extends StoreContract {
  @Override
  protected CheckpointStore store(TestDatabase database) {
    return CheckpointStore.inMemory();
  }
}
