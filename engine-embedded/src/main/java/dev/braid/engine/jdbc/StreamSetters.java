package dev.braid.engine.jdbc;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.braid.engine.jdbc.contract.Failures;
import dev.braid.engine.jdbc.result.JdbcValues;
import dev.braid.engine.table.Limit;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.nio.CharBuffer;
import java.sql.SQLDataException;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** Reads a stream of a known length when it is bound. */
interface StreamSetters extends TypedSetters {
  @Override
  default void setBinaryStream(int parameter, @Nullable InputStream value, int length)
      throws SQLException {
    setBinaryStream(parameter, value, (long) length);
  }

  @Override
  default void setBinaryStream(int parameter, @Nullable InputStream value, long length)
      throws SQLException {
    setObject(parameter, value == null ? null : read(value, length));
  }

  @Override
  default void setAsciiStream(int parameter, @Nullable InputStream value, int length)
      throws SQLException {
    setAsciiStream(parameter, value, (long) length);
  }

  @Override
  default void setAsciiStream(int parameter, @Nullable InputStream value, long length)
      throws SQLException {
    setObject(
        parameter,
        value == null ? null : JdbcValues.ascii(new String(read(value, length), ISO_8859_1)));
  }

  @Override
  default void setCharacterStream(int parameter, @Nullable Reader value, int length)
      throws SQLException {
    setCharacterStream(parameter, value, (long) length);
  }

  @Override
  default void setCharacterStream(int parameter, @Nullable Reader value, long length)
      throws SQLException {
    setObject(parameter, value == null ? null : read(value, length));
  }

  private static byte[] read(InputStream stream, long length) throws SQLException {
    try {
      byte[] bytes = new byte[checked(length)];
      new DataInputStream(stream).readFully(bytes);
      return bytes;
    } catch (IOException e) {
      throw unreadable(length, e);
    }
  }

  private static String read(Reader stream, long length) throws SQLException {
    try {
      CharBuffer text = CharBuffer.allocate(checked(length));
      while (text.hasRemaining()) {
        if (stream.read(text) < 0) {
          throw new EOFException();
        }
      }
      return text.flip().toString();
    } catch (IOException e) {
      throw unreadable(length, e);
    }
  }

  private static int checked(long length) throws SQLException {
    Failures.checkNotNegative("length", length);
    if (length > Limit.ROW.most()) {
      throw Failures.of(
          "54000",
          "The stream is longer than a row's limit of "
              + Limit.ROW.most()
              + " bytes. Spread the value over several rows.");
    }
    return (int) length;
  }

  private static SQLException unreadable(long length, IOException cause) {
    return new SQLDataException(
        "The stream failed or ended before its length of " + length + ".", "22026", cause);
  }
}
