package dev.braid.core.wire;

import com.google.common.hash.Hashing;
import dev.braid.core.bytes.ByteCursor;
import dev.braid.core.bytes.ByteSink;
import dev.braid.core.lineage.Partition;
import dev.braid.core.schema.TableSchema;
import dev.braid.core.time.Hlc;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The bytes of a value that is large and seldom changes. Once the other side has it, the
 * fingerprint stands in for it.
 */
public final class Packet {
  private final byte[] bytes;
  private final long fingerprint;

  private Packet(byte[] bytes) {
    this.bytes = bytes;
    this.fingerprint = Hashing.sha256().hashBytes(bytes).asLong();
  }

  public static Packet of(Consumer<ByteSink> writer) {
    ByteSink out = new ByteSink(256);
    writer.accept(out);
    return new Packet(out.toArray());
  }

  public static Packet ofPartitions(Collection<Partition> partitions) {
    return of(
        out ->
            Wire.putAll(
                partitions,
                partition -> {
                  out.putText(partition.id());
                  Wire.putAll(partition.parents(), out::putText, out);
                  out.putVarint(partition.start().toEpochMilli());
                  Wire.putOptional(partition.end(), end -> out.putVarint(end.toEpochMilli()), out);
                  out.putText(partition.startKey());
                  out.putText(partition.endKey());
                },
                out));
  }

  public List<Partition> partitions() {
    ByteCursor in = new ByteCursor(bytes, 0);
    Supplier<Instant> instant = () -> Instant.ofEpochMilli(in.varint());
    return Wire.list(
        () ->
            new Partition(
                in.text(),
                Wire.list(in::text, in),
                instant.get(),
                Wire.optional(instant, in),
                in.text(),
                in.text()),
        in);
  }

  public static Packet ofSchemas(List<TableSchema> schemas) {
    return of(out -> Wire.putAll(schemas, schema -> putSchema(schema, out), out));
  }

  List<TableSchema> schemas() {
    ByteCursor in = new ByteCursor(bytes, 0);
    return Wire.list(() -> schema(in), in);
  }

  public static Packet ofSchema(TableSchema schema) {
    return of(out -> putSchema(schema, out));
  }

  private static void putSchema(TableSchema schema, ByteSink out) {
    Wire.putName(schema.table(), out);
    out.putVarint(schema.version());
    out.putVarint(schema.since().value());
    Wire.putAll(schema.columns(), column -> Wire.putColumn(column, out), out);
    Wire.putAll(schema.otherColumns(), column -> Wire.putColumn(column, out), out);
  }

  public TableSchema schema() {
    return schema(new ByteCursor(bytes, 0));
  }

  private static TableSchema schema(ByteCursor in) {
    return new TableSchema(
        Wire.name(in),
        in.count(),
        new Hlc(in.varint()),
        Wire.list(() -> Wire.column(in), in),
        Wire.list(() -> Wire.column(in), in));
  }

  public long fingerprint() {
    return fingerprint;
  }

  public int size() {
    return bytes.length;
  }

  /** Appends the fingerprint, and the bytes unless the other side has them. */
  public void write(boolean known, ByteSink out) {
    out.putFixed(fingerprint, Long.BYTES);
    out.putVarint(known ? 0 : bytes.length);
    out.put(bytes, 0, known ? 0 : bytes.length);
  }

  /** Reads what {@link #write} wrote, and gives what one of the functions makes of it. */
  public static <T extends @Nullable Object> T read(
      ByteCursor in, LongFunction<T> ifKnown, Function<Packet, T> ifSent) {
    long fingerprint = in.fixed(Long.BYTES);
    byte[] bytes = in.bytes();
    return bytes.length == 0 ? ifKnown.apply(fingerprint) : ifSent.apply(new Packet(bytes));
  }
}
