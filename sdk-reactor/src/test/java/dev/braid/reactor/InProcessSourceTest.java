package dev.braid.reactor;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.braid.core.BraidException;
import org.junit.jupiter.api.Test;

class InProcessSourceTest extends EngineContract {
  @Override
  protected Braid connect(TestDatabase database) {
    return Braid.connect(database.url);
  }

  @Test
  void aWrongUrlSaysWhatIsUnderstood() {
    assertThatThrownBy(() -> Braid.connect("jdbc:braid:disk:x"))
        .isInstanceOf(BraidException.class)
        .hasMessageContaining("jdbc:braid:file:");
    assertThatThrownBy(() -> Braid.connect("orders"))
        .isInstanceOf(BraidException.class)
        .hasMessageContaining("jdbc:");
  }
}
