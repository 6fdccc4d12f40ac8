package dev.braid.delivery.binlog.file;

import dev.braid.core.BraidException;
import dev.braid.core.Position;
import dev.braid.core.time.Hlc;
import dev.braid.delivery.binlog.event.Event;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;

/**
 * Writes groups from a directory's tip on, over whatever lies past it. After a failure it can only
 * be closed. Not thread-safe.
 *
 * <p>A new binlog has no tip until it is first published, so all that is written until then counts,
 * or none of it.
 */
public final class Appender implements Closeable {
  private static final byte[] MAGIC = {(byte) 0xFE, 'b', 'i', 'n'};
  private static final int HEAD_BYTES = Place.FIRST_EVENT + Event.formatDescription(0).length();
  private static final int BUFFER_BYTES = 256 << 10;

  /** Is left for the event that ends a file. */
  private static final int ROTATE_ROOM = 64;

  private final BinlogFiles files;
  private final Rotation rotation;
  private final Position streams;
  private int number;
  private long begunAt;

  /** Not a channel, which an interrupt would close. */
  private RandomAccessFile file;

  private OutputStream out;
  private long offset;
  private long whole;
  private Hlc last;

  /** Goes on at the tip, whose position is given, or else begins the binlog at that position. */
  public Appender(BinlogFiles files, Position from, Rotation rotation) throws IOException {
    this.files = files;
    this.rotation = rotation;
    streams = from;
    last = from.timestamp();
    Place place = files.rewind();
    enter(place, place.offset() == 0 ? Event.seconds(last) : files.begunAt(place.file()));
  }

  private void enter(Place place, long second) throws IOException {
    number = place.file();
    begunAt = second;
    offset = place.offset();
    file = new RandomAccessFile(files.path(number).toFile(), "rw");
    cut(offset);
    out = new BufferedOutputStream(new FileOutputStream(file.getFD()), BUFFER_BYTES);
    if (offset == 0) {
      out.write(MAGIC);
      offset = MAGIC.length;
      write(Event.formatDescription(second));
    }
    whole = offset;
  }

  private void cut(long length) throws IOException {
    file.setLength(length);
    file.seek(length);
    offset = length;
  }

  /** Begins a new file if this one is full or old. It comes between groups. */
  public void rotateIfDue(Hlc now) throws IOException {
    long second = Event.seconds(now);
    if (offset > HEAD_BYTES
        && (offset >= rotation.bytes() || second - begunAt >= rotation.age().toSeconds())) {
      write(Event.rotate(second, Place.nameOf(number + 1), Place.FIRST_EVENT));
      sync();
      file.close();
      enter(new Place(number + 1, 0), second);
    }
  }

  /**
   * Adds an event to the group under way.
   *
   * @throws BraidException if the group does not fit in a file
   */
  public void add(Event event) throws IOException {
    if (offset + event.length() > rotation.limit() - ROTATE_ROOM) {
      throw new BraidException(
          "The binlog cannot go on: the first transaction after "
              + last.toInstant()
              + " does not fit in a file, whose positions end at 4 GiB. Commit more often, and begin a new binlog.");
    }
    write(event);
  }

  private void write(Event event) throws IOException {
    offset += event.length();
    event.writeTo(out, offset, true);
  }

  public void endGroup(Hlc timestamp) {
    whole = offset;
    last = timestamp;
  }

  /** Puts the whole groups on disk and shows them to clients. A group under way is taken back. */
  public void publish() throws IOException {
    if (offset > whole) {
      out.flush();
      cut(whole);
    }
    Place end = new Place(number, whole);
    Tip tip = files.tip();
    if (tip == null || !tip.place().equals(end)) {
      sync();
      files.publish(new Tip(end, streams.after(last)));
    }
  }

  private void sync() throws IOException {
    out.flush();
    file.getFD().sync();
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
