package dev.braid.benchmarks.peer;

import io.debezium.embedded.Connect;
import io.debezium.engine.DebeziumEngine;
import io.debezium.engine.RecordChangeEvent;
import io.debezium.engine.format.ChangeEventFormat;
import java.util.Properties;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/**
 * Starts Debezium engines, which hand on each change's rows before and after as Connect has them,
 * with no conversion. This class lives in the peer's class loader, so only the JDK's types go in
 * and out.
 */
public final class DebeziumEngines
    implements BiFunction<
        Properties, BiConsumer<Function<String, Object>, Function<String, Object>>, AutoCloseable> {
  @Override
  public AutoCloseable apply(
      Properties settings, BiConsumer<Function<String, Object>, Function<String, Object>> images) {
    DebeziumEngine<RecordChangeEvent<SourceRecord>> engine =
        DebeziumEngine.create(ChangeEventFormat.of(Connect.class))
            .using(settings)
            .using(getClass().getClassLoader())
            .using(
                (boolean success, String message, Throwable failure) -> {
                  if (!success) {
                    System.err.println("Debezium failed: " + message);
                  }
                })
            .notifying(
                (batch, committer) -> {
                  for (RecordChangeEvent<SourceRecord> change : batch) {
                    Struct envelope = (Struct) change.record().value();
                    images.accept(
                        columns(envelope.getStruct("before")),
                        columns(envelope.getStruct("after")));
                  }
                  if (!batch.isEmpty()) {
                    committer.markProcessed(batch.get(batch.size() - 1));
                  }
                  committer.markBatchFinished();
                })
            .build();
    Thread thread = new Thread(engine, "debezium");
    thread.start();
    return () -> {
      engine.close();
      thread.join();
    };
  }

  /** A row that is not there has only nulls. */
  private static Function<String, @Nullable Object> columns(@Nullable Struct row) {
    return row == null ? name -> null : row::get;
  }
}
