package dev.braid.reactor.http;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.MapMaker;
import dev.braid.core.bytes.ByteCursor;
import dev.braid.core.bytes.ByteSink;
import dev.braid.core.lineage.Partition;
import dev.braid.core.lineage.Topology;
import dev.braid.core.source.Page;
import dev.braid.core.source.Read;
import dev.braid.core.time.Hlc;
import dev.braid.core.wire.FeedName;
import dev.braid.core.wire.Packet;
import dev.braid.core.wire.SourceCall;
import dev.braid.core.wire.Wire;
import dev.braid.core.wire.WireFeed;
import java.sql.SQLException;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A stream on a server. */
final class HttpFeed extends WireFeed {
  private record Listed(long fingerprint, Topology topology) {}

  private final Link link;
  private final Wakeups wakeups;

  /** The sets of partitions that the server has been sent, by the identity of a read's map. */
  private final Map<Map<String, Partition>, Packet> sent = new MapMaker().weakKeys().makeMap();

  private volatile Listed listed = new Listed(0, Topology.WHOLE);

  /** Takes the reply to {@link SourceCall#OPEN}. */
  HttpFeed(Link link, Wakeups wakeups, ByteCursor opened) {
    super(FeedName.read(opened), Wire.flag(opened));
    this.link = link;
    this.wakeups = wakeups;
  }

  @Override
  protected ByteCursor ask(SourceCall call) throws SQLException {
    return link.call(call, name::write);
  }

  @Override
  public Topology topology() throws SQLException {
    Listed known = listed;
    ByteCursor reply =
        link.call(
            SourceCall.TOPOLOGY,
            out -> {
              name.write(out);
              out.putFixed(known.fingerprint, Long.BYTES);
            });
    Listed current =
        Wire.reply(
            () ->
                Packet.read(
                    reply,
                    same -> known,
                    packet -> new Listed(packet.fingerprint(), new Topology(packet.partitions()))));
    listed = current;
    return current.topology;
  }

  @Override
  public Page read(Read read) throws SQLException {
    Packet partitions = sent.get(read.partitions());
    Page page = partitions == null ? null : read(read, partitions, true);
    if (page == null) {
      partitions = Packet.ofPartitions(read.partitions().values());
      page = requireNonNull(read(read, partitions, false));
      sent.put(read.partitions(), partitions);
    }
    return page;
  }

  /** Gives null if the server has forgotten the partitions. */
  private @Nullable Page read(Read read, Packet partitions, boolean known) throws SQLException {
    ByteSink request = new ByteSink(256);
    name.write(request);
    partitions.write(known, request);
    read.after().write(request);
    request.putVarint(read.upTo().value());
    request.putVarint(read.maxBytes());
    Function<ByteCursor, Page> reader = endRead(request);
    ByteCursor reply = link.call(SourceCall.READ, request);
    return Wire.optional(() -> reader.apply(reply), reply);
  }

  @Override
  public Runnable watch(Runnable listener, boolean anyCommit) {
    return wakeups.add(name, anyCommit, listener);
  }

  @Override
  public void hold(String group, @Nullable Hlc after) throws SQLException {
    link.call(
        SourceCall.HOLD,
        out -> {
          name.write(out);
          out.putText(group);
          Wire.putOptional(after, timestamp -> out.putVarint(timestamp.value()), out);
        });
  }
}
