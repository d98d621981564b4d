package io.colonnade.storage.model.schema;

import java.util.Locale;

/** The CQL types that have no parts. */
public enum ScalarType implements CqlType {
  ASCII("AsciiType", VARIABLE),
  BIGINT("LongType", 8),
  BLOB("BytesType", VARIABLE),
  BOOLEAN("BooleanType", 1),
  COUNTER("CounterColumnType", VARIABLE),
  DATE("SimpleDateType", VARIABLE),
  DECIMAL("DecimalType", VARIABLE),
  DOUBLE("DoubleType", 8),
  DURATION("DurationType", VARIABLE),
  /** The hidden value column of a compact table that has only a key. */
  EMPTY("EmptyType", 0),
  FLOAT("FloatType", 4),
  INET("InetAddressType", VARIABLE),
  INT("Int32Type", 4),
  /** A timestamp that sorts as unsigned bytes, so that years before 1970 come last. */
  LEGACY_DATE("DateType", 8),
  /** A uuid that sorts as two signed longs. */
  LEXICAL_UUID("LexicalUUIDType", 16),
  SMALLINT("ShortType", VARIABLE),
  TEXT("UTF8Type", VARIABLE),
  TIME("TimeType", VARIABLE),
  TIMESTAMP("TimestampType", 8),
  TIMEUUID("TimeUUIDType", 16),
  TINYINT("ByteType", VARIABLE),
  UUID("UUIDType", 16),
  VARINT("IntegerType", VARIABLE);

  private final String marshalName;
  private final int fixedLength;

  ScalarType(String marshalName, int fixedLength) {
    this.marshalName = marshalName;
    this.fixedLength = fixedLength;
  }

  /** The simple name of Cassandra's class for this type. */
  String marshalName() {
    return marshalName;
  }

  @Override
  public String cql() {
    return this == LEGACY_DATE || this == LEXICAL_UUID
        ? "'" + MarshalNames.format(this, "") + "'"
        : name().toLowerCase(Locale.ROOT);
  }

  @Override
  public int fixedLength() {
    return fixedLength;
  }

  /**
   * The size of every non-empty value. Unlike {@link #fixedLength}, it also covers the types that
   * SSTables store with a length although it never varies.
   */
  public int width() {
    return switch (this) {
      case TINYINT -> 1;
      case SMALLINT -> 2;
      case DATE -> 4;
      case TIME -> 8;
      default -> fixedLength;
    };
  }

  /** Whether a value of zero bytes is an ordinary value. In every other type it reads as null. */
  public boolean hasEmptyValue() {
    return this == ASCII || this == TEXT || this == BLOB;
  }
}
