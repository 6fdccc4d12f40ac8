package dev.braid.engine.database;

import java.util.Optional;
import org.junit.jupiter.api.AfterEach;

/** Gives each test a database in memory. */
abstract class InSandbox {
  static final Optional<Object> SKIP = Optional.empty();

  final Sandbox box = new Sandbox();
  final Database db = box.db;

  @AfterEach
  void dropDatabase() {
    box.close();
  }
}
