package dev.braid.engine.jdbc;

import dev.braid.engine.jdbc.contract.Failures;
import java.sql.Blob;
import java.sql.CallableStatement;
import java.sql.Clob;
import java.sql.Connection;
import java.sql.NClob;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.SQLXML;
import java.sql.Savepoint;
import java.sql.Struct;
import java.util.Map;

/** Refuses the parts of a connection that the engine does not have. */
abstract class ConnectionRefusals implements Connection {
  @Override
  public CallableStatement prepareCall(String sql) throws SQLException {
    throw Failures.unsupported("stored procedures");
  }

  @Override
  public CallableStatement prepareCall(String sql, int type, int concurrency) throws SQLException {
    throw Failures.unsupported("stored procedures");
  }

  @Override
  public void setTypeMap(Map<String, Class<?>> types) throws SQLException {
    throw Failures.unsupported("user-defined types");
  }

  @Override
  public Savepoint setSavepoint() throws SQLException {
    throw Failures.unsupported("savepoints");
  }

  @Override
  public Savepoint setSavepoint(String savepoint) throws SQLException {
    throw Failures.unsupported("savepoints");
  }

  @Override
  public void rollback(Savepoint savepoint) throws SQLException {
    throw Failures.unsupported("savepoints");
  }

  @Override
  public void releaseSavepoint(Savepoint savepoint) throws SQLException {
    throw Failures.unsupported("savepoints");
  }

  @Override
  public CallableStatement prepareCall(String sql, int type, int concurrency, int holdability)
      throws SQLException {
    throw Failures.unsupported("stored procedures");
  }

  @Override
  public PreparedStatement prepareStatement(String sql, int[] keyColumns) throws SQLException {
    throw Failures.unsupported("generated keys");
  }

  @Override
  public PreparedStatement prepareStatement(String sql, String[] keyColumns) throws SQLException {
    throw Failures.unsupported("generated keys");
  }

  @Override
  public Clob createClob() throws SQLException {
    throw Failures.unsupported("large objects. Use VARCHAR or VARBINARY");
  }

  @Override
  public Blob createBlob() throws SQLException {
    throw Failures.unsupported("large objects. Use VARCHAR or VARBINARY");
  }

  @Override
  public NClob createNClob() throws SQLException {
    throw Failures.unsupported("large objects. Use VARCHAR or VARBINARY");
  }

  @Override
  public SQLXML createSQLXML() throws SQLException {
    throw Failures.unsupported("large objects. Use VARCHAR or VARBINARY");
  }

  @Override
  public Struct createStruct(String type, Object[] attributes) throws SQLException {
    throw Failures.unsupported("user-defined types");
  }
}
