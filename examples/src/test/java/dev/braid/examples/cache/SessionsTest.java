package dev.braid.examples.cache;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.braid.reactor.Braid;
import dev.braid.test.BraidExtension;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;

class SessionsTest {
  @RegisterExtension final BraidExtension db = BraidExtension.engine();

  private ConfigurableApplicationContext instance() {
    return Sessions.start("--spring.datasource.url=" + db.url());
  }

  @Test
  void theCacheAsksAgainOnlyAfterAChangeOrAnExpiry() {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    try (ConfigurableApplicationContext application = instance()) {
      Sessions.play(application, new PrintStream(out, true, UTF_8));
    }

    assertThat(out.toString(UTF_8).lines())
        .containsExactly(
            "Signed in: reader, queries so far: 1",
            "Asked again: reader, queries so far: 1",
            "Promoted: editor, queries so far: 2",
            "Expired, with the TTL cut to a second: no session, queries so far: 3");
  }

  @Test
  void everyInstanceForgetsASessionAfterHalfAnHour() {
    try (ConfigurableApplicationContext first = instance();
        ConfigurableApplicationContext second = instance()) {
      List<ApplicationContext> both = List.of(first, second);
      db.execute("UPSERT INTO sessions VALUES ('s1', 'reader')");

      db.advance(Duration.ofMinutes(20));
      assertThat(both).map(this::role).containsOnly("reader");
      db.advance(Duration.ofMinutes(11));
      assertThat(both).map(this::role).containsOnly("none");
    }
  }

  private String role(ApplicationContext instance) {
    db.awaitCaughtUp(instance.getBean(Braid.class));
    return instance.getBean(SessionCache.class).role("s1").orElse("none");
  }
}
