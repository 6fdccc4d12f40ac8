package dev.braid.server.api;

import static java.util.Objects.requireNonNull;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.MapMaker;
import com.google.common.collect.Maps;
import dev.braid.core.StreamReplacedException;
import dev.braid.core.bytes.ByteCursor;
import dev.braid.core.bytes.ByteSink;
import dev.braid.core.checkpoint.CheckpointStore;
import dev.braid.core.delivery.DeliveryProvider;
import dev.braid.core.event.PackedEvent;
import dev.braid.core.lineage.Cursor;
import dev.braid.core.lineage.Partition;
import dev.braid.core.lineage.Topology;
import dev.braid.core.source.ChangeSource;
import dev.braid.core.source.Feed;
import dev.braid.core.source.Page;
import dev.braid.core.source.Read;
import dev.braid.core.time.Hlc;
import dev.braid.core.wire.FeedName;
import dev.braid.core.wire.Packet;
import dev.braid.core.wire.PageWriter;
import dev.braid.core.wire.SourceCall;
import dev.braid.core.wire.StoreWire;
import dev.braid.core.wire.Wire;
import dev.braid.server.http.Exchange;
import dev.braid.server.http.Route;
import dev.braid.server.stream.StreamMeters;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.FluxSink;
import reactor.core.publisher.Mono;

/** The SDK's routes. All that they remember between calls is a cache. */
final class SourceRoutes {
  private static final int MAX_PAGE_BYTES = 4 << 20;

  /** A set of partitions, and the size of its packet. */
  private record Asked(Map<String, Partition> partitions, int size) {}

  private final ChangeSource source;
  private final StreamMeters meters;
  private final PageWriter pages = new PageWriter();
  private final Map<Topology, Packet> topologies = new MapMaker().weakKeys().makeMap();
  private final Cache<FeedName, Feed> feeds = CacheBuilder.newBuilder().maximumSize(1024).build();
  private final Cache<Long, Asked> asked =
      CacheBuilder.newBuilder()
          .concurrencyLevel(1)
          .maximumWeight(16 << 20)
          .<Long, Asked>weigher((fingerprint, set) -> set.size + 256)
          .build();

  SourceRoutes(ChangeSource source, StreamMeters meters) {
    this.source = source;
    this.meters = meters;
  }

  List<Route> routes() {
    return Stream.of(SourceCall.values())
        .map(
            call ->
                call == SourceCall.WATCH
                    ? WireRoute.open(call.path(), this::watch)
                    : WireRoute.call(call.path(), (exchange, in) -> answer(call, exchange, in)))
        .toList();
  }

  private Mono<Void> watch(Exchange exchange, ByteCursor in) throws SQLException {
    return new WireReply(exchange)
        .signal(commits(feed(in), Wire.flag(in)).subscribeOn(exchange.threads(), false));
  }

  private ByteSink answer(SourceCall call, Exchange exchange, ByteCursor in) throws SQLException {
    ByteSink out = new ByteSink(256);
    CheckpointStore store = source.checkpoints();
    Consumer<CheckpointStore.Entry> entry = stored -> StoreWire.putEntry(stored, out);
    switch (call) {
      case STREAMS -> Wire.putAll(source.streams(), name -> Wire.putName(name, out), out);
      case OPEN -> {
        FeedName wanted = FeedName.read(in);
        Feed feed = source.open(wanted.stream(), wanted.scopes());
        new FeedName(feed.name(), wanted.scopes(), feed.identity()).write(out);
        Wire.putFlag(feed.hasWholeCommits(), out);
      }
      case TABLES -> Wire.putAll(feed(in).tables(), table -> Wire.putName(table, out), out);
      case NOW -> out.putVarint(feed(in).now().value());
      case EARLIEST -> feed(in).earliest().write(out);
      case TOPOLOGY -> {
        Packet packet =
            topologies.computeIfAbsent(
                feed(in).topology(), listed -> Packet.ofPartitions(listed.partitions()));
        packet.write(packet.fingerprint() == in.fixed(Long.BYTES), out);
      }
      case SCHEMAS -> Packet.ofSchemas(feed(in).schemas()).write(false, out);
      case READ -> {
        return read(feed(in), in);
      }
      case HOLD ->
          hold(exchange, feed(in), in.text(), Wire.optional(() -> new Hlc(in.varint()), in));
      case WATCH -> throw new IllegalArgumentException("A watch has no single answer.");
      case LOAD -> Wire.putOptional(store.load(StoreWire.key(in)), entry, out);
      case SWAP ->
          Wire.putOptional(
              store.swap(
                  movable(exchange, StoreWire.key(in)),
                  Wire.optional(in::text, in),
                  StoreWire.entry(in)),
              entry,
              out);
      case DELETE -> {
        exchange.requireWrite("drop a group");
        store.delete(StoreWire.key(in));
      }
      case GROUPS -> Wire.putAll(store.groups(in.text()), out::putText, out);
    }
    return out;
  }

  private Feed feed(ByteCursor in) throws SQLException {
    FeedName name = FeedName.read(in);
    Feed feed = feeds.getIfPresent(name);
    if (feed == null) {
      feed =
          source.streams().contains(name.stream())
              ? source.open(name.stream(), name.scopes())
              : null;
      if (feed == null || !feed.identity().equals(name.identity())) {
        throw new StreamReplacedException(name.stream(), name.identity());
      }
      feeds.put(name, feed);
    }
    return feed;
  }

  private ByteSink read(Feed feed, ByteCursor in) throws SQLException {
    Asked set = Packet.<@Nullable Asked>read(in, asked::getIfPresent, this::remember);
    Page page =
        set == null
            ? null
            : feed.read(
                new Read(
                    set.partitions,
                    Cursor.read(in),
                    new Hlc(in.varint()),
                    Math.min(in.count(), MAX_PAGE_BYTES)));
    ByteSink out =
        new ByteSink(256 + (page == null ? 0 : Math.toIntExact(PackedEvent.weight(page.events()))));
    Wire.putOptional(
        page,
        found -> {
          pages.write(found, PageWriter.readKnown(in), out);
          meters.sent(feed.name(), "sdk").increment(found.events().size());
        },
        out);
    return out;
  }

  private Asked remember(Packet packet) {
    Asked set = new Asked(Maps.uniqueIndex(packet.partitions(), Partition::id), packet.size());
    asked.put(packet.fingerprint(), set);
    return set;
  }

  private static void hold(Exchange exchange, Feed feed, String group, @Nullable Hlc after)
      throws SQLException {
    if (after == null) {
      exchange.requireWrite("drop a group");
    }
    requireRightTo(exchange, group);
    feed.hold(group, after);
  }

  private static CheckpointStore.Key movable(Exchange exchange, CheckpointStore.Key key) {
    requireRightTo(exchange, key.group());
    return key;
  }

  /** Whatever the stream, since a group could be laid down for one that is still to be made. */
  private static void requireRightTo(Exchange exchange, String group) {
    if (group.equals(DeliveryProvider.GROUP)) {
      exchange.requireWrite("use the group name " + group + ", which is kept for deliveries");
    }
  }

  /** The first signal covers the commits that were made before the watch began. */
  private static Flux<Boolean> commits(Feed feed, boolean anyCommit) {
    return Flux.create(
        sink -> {
          Runnable unwatch = requireNonNull(feed.watch(() -> sink.next(true), anyCommit));
          sink.onDispose(unwatch::run).next(true);
        },
        FluxSink.OverflowStrategy.LATEST);
  }
}
