package dev.braid.delivery.binlog.replication;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.primitives.Ints;
import dev.braid.core.bytes.ByteSink;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.concurrent.TimeUnit;

/**
 * A connection's packets: a length of three bytes, a sequence number and a payload. One that is too
 * long for that length goes in several. Not thread-safe.
 */
final class Packets {
  static final int MAX_REQUEST_BYTES = 64 << 10;
  private static final int FULL = 0xFF_FFFF;

  /** Writes a payload. */
  interface Payload {
    void writeTo(OutputStream out) throws IOException;
  }

  private final Socket socket;
  private final InputStream in;
  private final OutputStream out;
  private int sequence;

  Packets(Socket socket) throws IOException {
    this.socket = socket;
    in = new BufferedInputStream(socket.getInputStream());
    out = new BufferedOutputStream(socket.getOutputStream(), 64 << 10);
  }

  /**
   * Sends what is pending, and reads a payload. All of it must come by a {@link System#nanoTime}.
   */
  byte[] read(long deadline) throws IOException, Refusal {
    flush();
    int header = ByteBuffer.wrap(read(4, deadline)).order(ByteOrder.LITTLE_ENDIAN).getInt();
    sequence = (header >>> 24) + 1;
    if ((header & FULL) > MAX_REQUEST_BYTES) {
      throw Refusal.Code.PACKET_TOO_LARGE.because(
          "The packet is longer than the limit of " + MAX_REQUEST_BYTES + " bytes.");
    }
    return read(header & FULL, deadline);
  }

  private byte[] read(int length, long deadline) throws IOException {
    byte[] bytes = new byte[length];
    for (int done = 0; done < length; ) {
      long left = TimeUnit.NANOSECONDS.toMillis(deadline - System.nanoTime());
      if (left <= 0) {
        throw new SocketTimeoutException();
      }
      socket.setSoTimeout(Math.toIntExact(left));
      int count = in.read(bytes, done, length - done);
      if (count < 0) {
        throw new EOFException();
      }
      done += count;
    }
    return bytes;
  }

  /**
   * Reads, and drops, all that the client sends until it hangs up. Another thread may write
   * meanwhile.
   */
  void drain() throws IOException {
    socket.setSoTimeout(0);
    in.transferTo(OutputStream.nullOutputStream());
  }

  void write(ByteSink payload) throws IOException {
    write(payload.size(), to -> to.write(payload.array(), 0, payload.size()));
  }

  /** Passes on a payload of a known length as it is written. */
  void write(long length, Payload payload) throws IOException {
    payload.writeTo(new Splitter(length));
  }

  void flush() throws IOException {
    out.flush();
  }

  /** A full packet says that another follows, if only an empty one. */
  private final class Splitter extends OutputStream {
    private long left;
    private int size;
    private int room;

    Splitter(long length) throws IOException {
      left = length;
      begin();
    }

    private void begin() throws IOException {
      size = (int) Math.min(left, FULL);
      room = size;
      left -= size;
      out.write(Ints.toByteArray(Integer.reverseBytes(size | sequence++ << 24)));
    }

    @Override
    public void write(int value) throws IOException {
      write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      for (int done = 0; done < length; ) {
        checkState(room > 0, "The payload is longer than was said.");
        int part = Math.min(room, length - done);
        out.write(bytes, offset + done, part);
        done += part;
        room -= part;
        if (room == 0 && size == FULL) {
          begin();
        }
      }
    }
  }
}
