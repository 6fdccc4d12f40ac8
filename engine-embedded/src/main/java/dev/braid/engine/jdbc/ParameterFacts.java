package dev.braid.engine.jdbc;

import static java.util.Objects.requireNonNullElse;

import dev.braid.core.type.DataType;
import dev.braid.core.type.SqlType;
import java.sql.ParameterMetaData;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Describes a statement's parameters. One that takes any type is described as VARCHAR. */
final class ParameterFacts implements ParameterMetaData, SelfWrapper {
  private final List<@Nullable DataType> types;

  ParameterFacts(List<@Nullable DataType> types) {
    this.types = types;
  }

  private DataType at(int parameter) throws SQLException {
    return requireNonNullElse(
        types.get(Failures.index("parameter", parameter, types.size())),
        DataType.of(SqlType.VARCHAR));
  }

  @Override
  public int getParameterCount() {
    return types.size();
  }

  @Override
  public int getParameterType(int parameter) throws SQLException {
    return at(parameter).jdbcType();
  }

  @Override
  public String getParameterTypeName(int parameter) throws SQLException {
    return TypeFacts.name(at(parameter));
  }

  @Override
  public String getParameterClassName(int parameter) throws SQLException {
    return JdbcValues.defaultClass(at(parameter)).getName();
  }

  @Override
  public int getPrecision(int parameter) throws SQLException {
    return TypeFacts.precision(at(parameter));
  }

  @Override
  public int getScale(int parameter) throws SQLException {
    return TypeFacts.scale(at(parameter));
  }

  @Override
  public boolean isSigned(int parameter) throws SQLException {
    return TypeFacts.isSigned(at(parameter));
  }

  @Override
  public int isNullable(int parameter) {
    return parameterNullableUnknown;
  }

  @Override
  public int getParameterMode(int parameter) {
    return parameterModeIn;
  }
}
