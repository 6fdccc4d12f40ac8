package dev.braid.delivery.webhook;

import static java.util.Objects.requireNonNull;

import com.google.common.io.ByteStreams;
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
import java.util.List;
import java.util.zip.CRC32C;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;
import org.jspecify.annotations.Nullable;

/**
 * The requests that follow a checkpoint. It is stored as the group's note before any of them is
 * sent, so that whoever goes on sends the same.
 *
 * <p>Where reading again gives the same events, it holds only their extents. Compaction and
 * Phoenix's late writes change what a second reading gives, so there it holds the requests
 * themselves, or for an event that is too large for that, its extent and a {@link Lookup}.
 */
record Plan(List<Extent> extents, List<Request> requests, @Nullable Lookup lookup) {
  private static final int FORMAT = 1;

  /** A request whose body can be made again, as its checksum then proves. */
  record Extent(String id, int events, long checksum) {
    /** Gives a request that was made again this one's id, unless it has turned out otherwise. */
    Request claim(Request made) {
      return checksum(made.body()) == checksum
          ? new Request(id, made.body(), made.events(), made.end(), made.lookup())
          : made;
    }

    static long checksum(byte[] body) {
      CRC32C checksum = new CRC32C();
      checksum.update(body);
      return checksum.getValue();
    }
  }

  static byte[] ofExtents(List<Request> requests) {
    ByteSink note = begin(requests.size());
    for (Request request : requests) {
      note.putText(request.id());
      note.putVarint(request.events());
      note.putVarint(Extent.checksum(request.body()));
    }
    note.putVarint(0);
    return note.toArray();
  }

  static byte[] ofLookup(Request request, Lookup lookup) {
    ByteSink note = new ByteSink(256);
    note.put(ofExtents(List.of(request)));
    lookup.write(note);
    return note.toArray();
  }

  /** Only the last request's end is kept, as a position among many partitions is long. */
  static byte[] ofBodies(List<Request> requests) throws IOException {
    ByteSink head = begin(0);
    head.putVarint(requests.size());
    if (requests.isEmpty()) {
      return head.toArray();
    }
    ByteArrayOutputStream bodies = new ByteArrayOutputStream();
    requireNonNull(requests.get(requests.size() - 1).end()).write(head);
    Deflater deflater = new Deflater(Deflater.BEST_SPEED);
    try (OutputStream out = new DeflaterOutputStream(bodies, deflater, 16 << 10)) {
      for (Request request : requests) {
        head.putText(request.id());
        head.putVarint(request.events());
        head.putVarint(request.body().length);
        out.write(request.body());
      }
    } finally {
      deflater.end();
    }
    head.put(bodies.toByteArray());
    return head.toArray();
  }

  private static ByteSink begin(int extents) {
    ByteSink note = new ByteSink(256);
    note.put(FORMAT);
    note.putVarint(extents);
    return note;
  }

  static Plan read(byte[] note) throws IOException {
    if (note.length == 0) {
      return new Plan(List.of(), List.of(), null);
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
    List<Extent> extents = new ArrayList<>();
    for (int left = in.count(); left > 0; left--) {
      extents.add(new Extent(in.text(), in.count(), in.varint()));
    }
    int count = in.count();
    return count > 0
        ? new Plan(extents, requests(count, in), null)
        : new Plan(extents, List.of(), in.position() < note.length ? Lookup.read(in) : null);
  }

  private static List<Request> requests(int count, ByteCursor in) throws IOException {
    Position end = Position.read(in);
    List<Request> requests = new ArrayList<>();
    for (int left = count; left > 0; left--) {
      String id = in.text();
      int events = in.count();
      requests.add(new Request(id, new byte[in.count()], events, left == 1 ? end : null, null));
    }
    try (InputStream bodies =
        new InflaterInputStream(
            new ByteArrayInputStream(
                in.array(), in.position(), in.array().length - in.position()))) {
      for (Request request : requests) {
        ByteStreams.readFully(bodies, request.body());
      }
    }
    return requests;
  }
}
