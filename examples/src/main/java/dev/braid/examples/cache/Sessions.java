package dev.braid.examples.cache;

import dev.braid.core.Operation;
import dev.braid.reactor.Braid;
import java.io.PrintStream;
import java.time.Duration;
import java.util.function.Consumer;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.jdbc.core.simple.JdbcClient;

/** Takes a session through its life, and shows what the cache says of it. */
@SpringBootApplication(proxyBeanMethods = false)
public final class Sessions {
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  private Sessions() {}

  public static void main(String[] arguments) {
    try (ConfigurableApplicationContext application = start(arguments)) {
      play(application, System.out);
    }
  }

  static ConfigurableApplicationContext start(String... arguments) {
    return new SpringApplicationBuilder(Sessions.class)
        .properties("spring.config.name=sessions")
        .run(arguments);
  }

  static void play(ApplicationContext application, PrintStream out) {
    Braid braid = application.getBean(Braid.class);
    JdbcClient sql = application.getBean(JdbcClient.class);
    SessionCache cache = application.getBean(SessionCache.class);
    Consumer<String> show =
        step -> {
          braid.caughtUp(PATIENCE).block();
          out.println(
              step
                  + ": "
                  + cache.role("s1").orElse("no session")
                  + ", queries so far: "
                  + cache.queries());
        };

    sql.sql("UPSERT INTO sessions VALUES ('s1', 'reader')").update();
    show.accept("Signed in");
    show.accept("Asked again");
    sql.sql("UPDATE sessions SET role = 'editor' WHERE id = 's1'").update();
    show.accept("Promoted");

    sql.sql("ALTER TABLE sessions SET TTL = 1").update();
    braid.stream("sessions_cdc")
        .events()
        .filter(change -> change.operation() == Operation.TTL_DELETE)
        .blockFirst(PATIENCE);
    show.accept("Expired, with the TTL cut to a second");
  }
}
