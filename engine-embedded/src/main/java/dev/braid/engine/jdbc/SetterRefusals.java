package dev.braid.engine.jdbc;

import dev.braid.engine.jdbc.contract.Failures;
import java.io.InputStream;
import java.io.Reader;
import java.net.URL;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.NClob;
import java.sql.PreparedStatement;
import java.sql.Ref;
import java.sql.RowId;
import java.sql.SQLException;
import java.sql.SQLXML;

/** Refuses to bind streams of unknown length, and types that no column has. */
interface SetterRefusals extends PreparedStatement {
  private static SQLException otherSetter() {
    return Failures.unsupported("this setter. Use setString, setBytes or setObject");
  }

  @Deprecated
  @Override
  default void setUnicodeStream(int parameter, InputStream value, int length) throws SQLException {
    throw otherSetter();
  }

  @Override
  default void setRef(int parameter, Ref value) throws SQLException {
    throw otherSetter();
  }

  @Override
  default void setBlob(int parameter, Blob value) throws SQLException {
    throw otherSetter();
  }

  @Override
  default void setClob(int parameter, Clob value) throws SQLException {
    throw otherSetter();
  }

  @Override
  default void setURL(int parameter, URL value) throws SQLException {
    throw otherSetter();
  }

  @Override
  default void setRowId(int parameter, RowId value) throws SQLException {
    throw otherSetter();
  }

  @Override
  default void setNCharacterStream(int parameter, Reader value, long length) throws SQLException {
    throw otherSetter();
  }

  @Override
  default void setNClob(int parameter, NClob value) throws SQLException {
    throw otherSetter();
  }

  @Override
  default void setClob(int parameter, Reader value, long length) throws SQLException {
    throw otherSetter();
  }

  @Override
  default void setBlob(int parameter, InputStream value, long length) throws SQLException {
    throw otherSetter();
  }

  @Override
  default void setNClob(int parameter, Reader value, long length) throws SQLException {
    throw otherSetter();
  }

  @Override
  default void setSQLXML(int parameter, SQLXML value) throws SQLException {
    throw otherSetter();
  }

  @Override
  default void setAsciiStream(int parameter, InputStream value) throws SQLException {
    throw otherSetter();
  }

  @Override
  default void setBinaryStream(int parameter, InputStream value) throws SQLException {
    throw otherSetter();
  }

  @Override
  default void setCharacterStream(int parameter, Reader value) throws SQLException {
    throw otherSetter();
  }

  @Override
  default void setNCharacterStream(int parameter, Reader value) throws SQLException {
    throw otherSetter();
  }

  @Override
  default void setClob(int parameter, Reader value) throws SQLException {
    throw otherSetter();
  }

  @Override
  default void setBlob(int parameter, InputStream value) throws SQLException {
    throw otherSetter();
  }

  @Override
  default void setNClob(int parameter, Reader value) throws SQLException {
    throw otherSetter();
  }
}
