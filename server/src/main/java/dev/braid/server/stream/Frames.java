package dev.braid.server.stream;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Bytes;
import dev.braid.core.ChangeEvent;
import dev.braid.core.bytes.ByteSink;
import dev.braid.core.event.EventJson;
import dev.braid.core.lineage.Cursor;
import dev.braid.core.time.Hlc;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.json.JsonFactory;

/** Neighbouring changes as server-sent events, in a piece that is small enough to write at once. */
final class Frames {
  static final int PIECE_BYTES = 32 << 10;
  private static final JsonFactory JSON = JsonFactory.builder().rootValueSeparator("").build();

  private record Frame(long timestamp, long lsn, int offset) {}

  private final byte[] bytes;
  private final List<Frame> frames;

  private Frames(byte[] bytes, List<Frame> frames) {
    this.bytes = bytes;
    this.frames = frames;
  }

  static List<Frames> of(List<ChangeEvent> events) {
    List<Frames> pieces = new ArrayList<>();
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (JsonGenerator out = JSON.createGenerator(ObjectWriteContext.empty(), bytes)) {
      EventJson json = new EventJson(out);
      List<Frame> frames = new ArrayList<>();
      for (Iterator<ChangeEvent> rest = events.iterator(); rest.hasNext(); ) {
        ChangeEvent event = rest.next();
        frames.add(new Frame(event.version(), event.lsn(), bytes.size()));
        out.writeRaw("event: change\nid: ")
            .writeRaw(Long.toString(event.lsn()))
            .writeRaw("\ndata: ");
        json.write(event);
        out.writeRaw("\n\n").flush();
        if (bytes.size() >= PIECE_BYTES || !rest.hasNext()) {
          pieces.add(new Frames(bytes.toByteArray(), frames));
          bytes.reset();
          frames = new ArrayList<>();
        }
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
