package dev.braid.core.wire;

import dev.braid.core.bytes.ByteCursor;
import dev.braid.core.bytes.ByteSink;
import dev.braid.core.lineage.Cursor;
import dev.braid.core.schema.TableName;
import dev.braid.core.schema.TableSchema;
import dev.braid.core.source.Feed;
import dev.braid.core.source.Page;
import dev.braid.core.time.Hlc;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Function;

/** A stream of the engine that is reached by {@link SourceCall}s, whatever carries them. */
public abstract class WireFeed implements Feed {
  protected final FeedName name;
  private final PageReader pages;
  private final boolean wholeCommits;

  protected WireFeed(FeedName name, boolean wholeCommits) {
    this.name = name;
    this.wholeCommits = wholeCommits;
    this.pages = new PageReader(name.scopes());
  }

  /** Makes a call that takes nothing but the stream's name. */
  protected abstract ByteCursor ask(SourceCall call) throws SQLException;

  /** Ends a request for a page, and returns what reads its reply. */
  protected final Function<ByteCursor, Page> endRead(ByteSink request) {
    return pages.writeKnown(request);
  }

  @Override
  public final TableName name() {
    return name.stream();
  }

  @Override
  public final String identity() {
    return name.identity();
  }

  @Override
  public final boolean isCommitOrdered() {
    return true;
  }

  @Override
  public final boolean hasWholeCommits() {
    return wholeCommits;
  }

  @Override
  public final List<TableName> tables() throws SQLException {
    ByteCursor in = ask(SourceCall.TABLES);
    return Wire.reply(() -> Wire.list(() -> Wire.name(in), in));
  }

  /** Large enough that the round trip is a small part of a page's time. */
  @Override
  public final int pageBytes() {
    return 1 << 20;
  }

  @Override
  public final Hlc now() throws SQLException {
    return new Hlc(Wire.reply(ask(SourceCall.NOW)::varint));
  }

  @Override
  public final Cursor earliest() throws SQLException {
    ByteCursor in = ask(SourceCall.EARLIEST);
    return Wire.reply(() -> Cursor.read(in));
  }

  @Override
  public final List<TableSchema> schemas() throws SQLException {
    ByteCursor in = ask(SourceCall.SCHEMAS);
    return Wire.reply(() -> Packet.read(in, known -> List.of(), Packet::schemas));
  }
}
