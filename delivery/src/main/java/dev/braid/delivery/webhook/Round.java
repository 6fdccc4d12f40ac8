package dev.braid.delivery.webhook;

import dev.braid.core.BraidException;
import dev.braid.core.Position;
import dev.braid.core.bytes.ByteCursor;
import dev.braid.core.bytes.ByteSink;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.random.RandomGenerator;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;

/**
 * Requests that are stored together, as the group's note, before the first of them is sent. Their
 * bodies are stored, and not just their extent, since reading again may give other events: after
 * compaction, or on Phoenix after a late write.
 *
 * @param end the position after their events
 * @param salt names the next event that is too large to store. See {@link Packer}.
 */
record Round(List<Request> requests, Position end, long salt) {
  private static final int FORMAT = 1;

  /** What is left when some requests have been accepted. */
  Round after(int accepted) {
    return new Round(requests.subList(accepted, requests.size()), end, salt);
  }

  /** The end is left out when there are no requests, as it is the checkpoint then. */
  byte[] toNote() throws IOException {
    ByteSink head = new ByteSink(256);
    head.put(FORMAT);
    head.putFixed(salt, Long.BYTES);
    head.putVarint(requests.size());
    if (requests.isEmpty()) {
      return head.toArray();
    }
    end.write(head);
    for (Request request : requests) {
      head.putText(request.id());
      head.putVarint(request.body().length);
    }
    ByteArrayOutputStream note = new ByteArrayOutputStream();
    note.write(head.array(), 0, head.size());
    Deflater deflater = new Deflater(Deflater.BEST_SPEED);
    try (OutputStream bodies = new DeflaterOutputStream(note, deflater, 16 << 10)) {
      for (Request request : requests) {
        bodies.write(request.body());
      }
    } finally {
      deflater.end();
    }
    return note.toByteArray();
  }

  static Round of(byte[] note, Position checkpoint, RandomGenerator random) throws IOException {
    if (note.length == 0) {
      return new Round(List.of(), checkpoint, random.nextLong());
    }
    ByteCursor in = new ByteCursor(note, 0);
    int format = in.unsignedByte();
    if (format != FORMAT) {
      throw new BraidException(
          "The group's pending requests are stored in format "
              + format
              + ", and this release reads format "
              + FORMAT
              + ". Upgrade Braid, or use another group if this one belongs to another kind of delivery.");
    }
    long salt = in.fixed(Long.BYTES);
    int count = in.count();
    if (count == 0) {
      return new Round(List.of(), checkpoint, salt);
    }
    Position end = Position.read(in);
    Map<String, Integer> lengths = new LinkedHashMap<>();
    while (count-- > 0) {
      lengths.put(in.text(), in.count());
    }
    List<Request> requests = new ArrayList<>();
    try (InputStream bodies =
        new InflaterInputStream(new ByteArrayInputStream(note, in.position(), note.length))) {
      for (Map.Entry<String, Integer> request : lengths.entrySet()) {
        requests.add(new Request(request.getKey(), bodies.readNBytes(request.getValue())));
      }
    }
    return new Round(requests, end, salt);
  }
}
