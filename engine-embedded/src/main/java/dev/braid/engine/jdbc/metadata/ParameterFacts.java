package dev.braid.engine.jdbc.metadata;

import static java.util.Objects.requireNonNullElse;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.braid.core.type.DataType;
import dev.braid.core.type.SqlType;
import dev.braid.engine.jdbc.contract.Failures;
import dev.braid.engine.jdbc.contract.SelfWrapper;
import dev.braid.engine.jdbc.result.JdbcValues;
import dev.braid.engine.jdbc.result.TypeFacts;
import java.sql.ParameterMetaData;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Describes a statement's parameters. One that takes any type is described as VARCHAR. */
public final class ParameterFacts implements ParameterMetaData, SelfWrapper {
  private final List<@Nullable DataType> types;

  public ParameterFacts(List<@Nullable DataType> types) {
    this.types = types;
  }

  @CanIgnoreReturnValue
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
  public int isNullable(int parameter) throws SQLException {
    at(parameter);
    return parameterNullableUnknown;
  }

  @Override
  public int getParameterMode(int parameter) throws SQLException {
    at(parameter);
    return parameterModeIn;
  }
}
