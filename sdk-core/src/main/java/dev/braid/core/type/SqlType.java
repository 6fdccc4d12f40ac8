package dev.braid.core.type;

import dev.braid.core.type.TemporalForm.Kind;
import java.sql.Types;

/** The scalar SQL types, by Phoenix's names. */
@SuppressWarnings("ImmutableEnumChecker") // Forms hold no mutable state.
public enum SqlType {
  BOOLEAN(Types.BOOLEAN, new BooleanForm()),
  TINYINT(Types.TINYINT, new IntegerForm(1, true)),
  SMALLINT(Types.SMALLINT, new IntegerForm(2, true)),
  INTEGER(Types.INTEGER, new IntegerForm(4, true)),
  BIGINT(Types.BIGINT, new IntegerForm(8, true)),
  UNSIGNED_TINYINT(Types.TINYINT, new IntegerForm(1, false)),
  UNSIGNED_SMALLINT(Types.SMALLINT, new IntegerForm(2, false)),
  UNSIGNED_INT(Types.INTEGER, new IntegerForm(4, false)),
  UNSIGNED_LONG(Types.BIGINT, new IntegerForm(8, false)),
  FLOAT(Types.FLOAT, new FloatingForm(true, true)),
  DOUBLE(Types.DOUBLE, new FloatingForm(false, true)),
  UNSIGNED_FLOAT(Types.FLOAT, new FloatingForm(true, false)),
  UNSIGNED_DOUBLE(Types.DOUBLE, new FloatingForm(false, false)),
  DECIMAL(Types.DECIMAL, new DecimalForm()),
  CHAR(Types.CHAR, new TextForm(true)),
  VARCHAR(Types.VARCHAR, new TextForm(false)),
  JSON(Types.OTHER, new JsonForm()),
  BINARY(Types.BINARY, new BinaryForm(true, false)),
  VARBINARY(Types.VARBINARY, new BinaryForm(false, false)),
  VARBINARY_ENCODED(Types.VARBINARY, new BinaryForm(false, true)),
  DATE(Types.DATE, new TemporalForm(Kind.DATE, true)),
  TIME(Types.TIME, new TemporalForm(Kind.TIME, true)),
  TIMESTAMP(Types.TIMESTAMP, new TemporalForm(Kind.TIMESTAMP, true)),
  UNSIGNED_DATE(Types.DATE, new TemporalForm(Kind.DATE, false)),
  UNSIGNED_TIME(Types.TIME, new TemporalForm(Kind.TIME, false)),
  UNSIGNED_TIMESTAMP(Types.TIMESTAMP, new TemporalForm(Kind.TIMESTAMP, false));

  final int jdbcType;
  final Form form;
  final Form arrayForm;

  SqlType(int jdbcType, Form form) {
    this.jdbcType = jdbcType;
    this.form = form;
    this.arrayForm = new ArrayForm(form);
  }
}
