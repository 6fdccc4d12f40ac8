package dev.braid.server.stream;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Bytes;
import dev.braid.core.ChangeEvent;
import dev.braid.core.bytes.ByteSink;
import dev.braid.core.bytes.JsonBuffer;
import dev.braid.core.event.EventJson;
import dev.braid.core.lineage.Cursor;
import dev.braid.core.time.Hlc;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;

/** Neighbouring changes as server-sent events, in a piece that is small enough to write at once. */
final class Frames {
  static final int PIECE_BYTES = 32 << 10;
  private static final byte[] HEAD = JsonBuffer.piece("event: change\nid: ");
  private static final byte[] DATA = JsonBuffer.piece("\ndata: ");

  private record Frame(long timestamp, long lsn, int offset) {}

  private final byte[] bytes;
  private final List<Frame> frames;

  private Frames(byte[] bytes, List<Frame> frames) {
    this.bytes = bytes;
    this.frames = frames;
  }

  static List<Frames> of(List<ChangeEvent> events) {
    List<Frames> pieces = new ArrayList<>();
    JsonBuffer out = new JsonBuffer();
    EventJson json = new EventJson(out);
    List<Frame> frames = new ArrayList<>();
    for (Iterator<ChangeEvent> rest = events.iterator(); rest.hasNext(); ) {
      ChangeEvent event = rest.next();
      frames.add(new Frame(event.version(), event.lsn(), out.bytes().size()));
      out.put(HEAD).putNumber(event.lsn()).put(DATA);
      json.write(event);
      out.put('\n').put('\n');
      if (out.bytes().size() >= PIECE_BYTES || !rest.hasNext()) {
        pieces.add(new Frames(out.take(), frames));
        frames = new ArrayList<>();
      }
    }
    return pieces;
  }

  /** An event of another kind than a change, with the fields that come before its data. */
  static byte[] notice(String fields, byte[] json) {
    return Bytes.concat((fields + "\ndata: ").getBytes(UTF_8), json, "\n\n".getBytes(UTF_8));
  }

  /** Must not be changed, as many clients may share it. */
  byte[] bytes() {
    return bytes;
  }

  int count() {
    return frames.size();
  }

  long lastLsn() {
    return frames.get(frames.size() - 1).lsn;
  }

  Cursor end() {
    return Cursor.at(new Hlc(frames.get(frames.size() - 1).timestamp), lastLsn());
  }

  boolean isBehind(Cursor cursor) {
    return cursor.covers(frames.get(frames.size() - 1).timestamp, lastLsn());
  }

  /**
   * The frames of these pieces that come after a cursor, of which there must be one, as one piece.
   */
  static Frames after(Cursor cursor, Collection<Frames> pieces) {
    Frames first = pieces.iterator().next();
    if (pieces.size() == 1
        && !cursor.covers(first.frames.get(0).timestamp, first.frames.get(0).lsn)) {
      return first;
    }
    ByteSink bytes = new ByteSink(pieces.stream().mapToInt(piece -> piece.bytes.length).sum());
    List<Frame> frames = new ArrayList<>();
    for (Frames piece : pieces) {
      for (int i = 0; i < piece.count(); i++) {
        Frame frame = piece.frames.get(i);
        if (!cursor.covers(frame.timestamp, frame.lsn)) {
          frames.add(new Frame(frame.timestamp, frame.lsn, bytes.size()));
          int end = i + 1 < piece.count() ? piece.frames.get(i + 1).offset : piece.bytes.length;
          bytes.put(piece.bytes, frame.offset, end - frame.offset);
        }
      }
    }
    return new Frames(bytes.toArray(), frames);
  }
}
