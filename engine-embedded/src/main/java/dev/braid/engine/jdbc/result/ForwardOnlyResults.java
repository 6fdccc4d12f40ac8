package dev.braid.engine.jdbc.result;

import dev.braid.engine.jdbc.contract.Failures;
import java.io.InputStream;
import java.io.Reader;
import java.math.BigDecimal;
import java.net.URL;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.NClob;
import java.sql.Ref;
import java.sql.RowId;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.SQLXML;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The constant answers of a forward-only result, and its refusals to scroll or to give types that
 * no column has.
 */
abstract class ForwardOnlyResults extends LabelUpdateRefusals {
  private static SQLException forwardOnly() {
    return Failures.unsupported("scrolling or looking ahead in a result. Use next()");
  }

  private static SQLException otherGetter() {
    return Failures.unsupported("this getter. Use getString, getBytes or getObject");
  }

  @Override
  public int getType() throws SQLException {
    checkOpen();
    return TYPE_FORWARD_ONLY;
  }

  @Override
  public int getConcurrency() throws SQLException {
    checkOpen();
    return CONCUR_READ_ONLY;
  }

  @Override
  public int getHoldability() throws SQLException {
    checkOpen();
    return HOLD_CURSORS_OVER_COMMIT;
  }

  @Override
  public int getFetchDirection() throws SQLException {
    checkOpen();
    return FETCH_FORWARD;
  }

  @Override
  public void setFetchDirection(int direction) throws SQLException {
    checkOpen();
    if (direction != FETCH_FORWARD) {
      throw forwardOnly();
    }
  }

  @Override
  public @Nullable SQLWarning getWarnings() throws SQLException {
    checkOpen();
    return null;
  }

  @Override
  public void clearWarnings() throws SQLException {
    checkOpen();
  }

  @Override
  public String getCursorName() throws SQLException {
    throw forwardOnly();
  }

  @Override
  public boolean isBeforeFirst() throws SQLException {
    throw forwardOnly();
  }

  @Override
  public boolean isLast() throws SQLException {
    throw forwardOnly();
  }

  @Override
  public void beforeFirst() throws SQLException {
    throw forwardOnly();
  }

  @Override
  public void afterLast() throws SQLException {
    throw forwardOnly();
  }

  @Override
  public boolean first() throws SQLException {
    throw forwardOnly();
  }

  @Override
  public boolean last() throws SQLException {
    throw forwardOnly();
  }

  @Override
  public boolean absolute(int rows) throws SQLException {
    throw forwardOnly();
  }

  @Override
  public boolean relative(int rows) throws SQLException {
    throw forwardOnly();
  }

  @Override
  public boolean previous() throws SQLException {
    throw forwardOnly();
  }

  @Deprecated
  @Override
  public BigDecimal getBigDecimal(int column, int scale) throws SQLException {
    throw otherGetter();
  }

  @Deprecated
  @Override
  public InputStream getUnicodeStream(int column) throws SQLException {
    throw otherGetter();
  }

  @Deprecated
  @Override
  public BigDecimal getBigDecimal(String label, int scale) throws SQLException {
    throw otherGetter();
  }

  @Deprecated
  @Override
  public InputStream getUnicodeStream(String label) throws SQLException {
    throw otherGetter();
  }

  @Override
  public Ref getRef(int column) throws SQLException {
    throw otherGetter();
  }

  @Override
  public Blob getBlob(int column) throws SQLException {
    throw otherGetter();
  }

  @Override
  public Clob getClob(int column) throws SQLException {
    throw otherGetter();
  }

  @Override
  public Ref getRef(String label) throws SQLException {
    throw otherGetter();
  }

  @Override
  public Blob getBlob(String label) throws SQLException {
    throw otherGetter();
  }

  @Override
  public Clob getClob(String label) throws SQLException {
    throw otherGetter();
  }

  @Override
  public URL getURL(int column) throws SQLException {
    throw otherGetter();
  }

  @Override
  public URL getURL(String label) throws SQLException {
    throw otherGetter();
  }

  @Override
  public RowId getRowId(int column) throws SQLException {
    throw otherGetter();
  }

  @Override
  public RowId getRowId(String label) throws SQLException {
    throw otherGetter();
  }

  @Override
  public NClob getNClob(int column) throws SQLException {
    throw otherGetter();
  }

  @Override
  public NClob getNClob(String label) throws SQLException {
    throw otherGetter();
  }

  @Override
  public SQLXML getSQLXML(int column) throws SQLException {
    throw otherGetter();
  }

  @Override
  public SQLXML getSQLXML(String label) throws SQLException {
    throw otherGetter();
  }

  @Override
  public Reader getNCharacterStream(int column) throws SQLException {
    throw otherGetter();
  }

  @Override
  public Reader getNCharacterStream(String label) throws SQLException {
    throw otherGetter();
  }

  @Override
  public Object getObject(int column, Map<String, Class<?>> types) throws SQLException {
    throw otherGetter();
  }

  @Override
  public Object getObject(String label, Map<String, Class<?>> types) throws SQLException {
    throw otherGetter();
  }
}
