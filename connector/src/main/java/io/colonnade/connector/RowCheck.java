package io.colonnade.connector;

import io.colonnade.connector.address.SessionSettings;
import io.colonnade.connector.convert.SparkTypes;
import io.colonnade.connector.convert.ValueEncoder;
import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.model.ring.KeyCodec;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.ScalarBytes;
import io.colonnade.storage.model.schema.ScalarType;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.model.schema.Values;
import io.colonnade.storage.table.KeyCheck;
import java.io.Serializable;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * The checks of a write, for a job that must find every bad row before it writes any. It also tells
 * which rows share a key, however they spell it.
 */
public final class RowCheck implements Serializable {
  private static final long serialVersionUID = 1L;

  /** What a composite key adds to each of its parts: a length and an end marker. */
  private static final int FRAMING_BYTES = 3;

  private final TableSchema schema;

  private RowCheck(TableSchema schema) {
    Stream<Column> others = schema.columns().stream().filter(column -> !column.isPrimaryKey());
    this.schema =
        schema.withColumns(
            Stream.concat(schema.primaryKey().stream(), others).toList(), schema.layout());
  }

  /** The checks of {@code catalog.keyspace.table}, in one of the session's catalogs. */
  public static RowCheck of(SparkSession spark, String table) {
    return new RowCheck(Maintenance.address(SessionSettings.of(spark), table).require().schema());
  }

  /**
   * The table's columns as they are read, the key first. Other methods number the columns in this
   * order.
   */
  public StructType columns() {
    return SparkTypes.toSpark(SparkTypes.dataFields(schema, Set.of()));
  }

  public String cqlType(int column) {
    return schema.columns().get(column).type().cql();
  }

  public boolean isKey(int column) {
    return schema.columns().get(column).isPrimaryKey();
  }

  public boolean isStatic(int column) {
    return schema.columns().get(column).kind() == Column.Kind.STATIC;
  }

  /**
   * A checker for one thread.
   *
   * @param data starts with a type for each column, which must need no zone to be written
   */
  public Checker checker(StructType data) {
    return new Checker(data.fields());
  }

  /** Checks one row after another. Its errors are {@link ColonnadeException}s. */
  public final class Checker {
    private final List<Column> columns = schema.columns();
    private final ValueEncoder[] encoders = new ValueEncoder[columns.size()];
    private final KeyCheck keyCheck = new KeyCheck(schema.qualifiedName(), columns);
    private final int partitionParts = schema.partitionKey().size();
    private final Values values = new Values();

    private Checker(StructField[] data) {
      for (int i = 0; i < encoders.length; i++) {
        var rules = new ValueEncoder.Rules(ZoneOffset.UTC, isKey(i), true);
        encoders[i] = ValueEncoder.of(data[i].dataType(), columns.get(i).type(), rules);
      }
    }

    /** Checks a value, and gives only the reason if it is bad. Column 0 starts a new row. */
    public void add(InternalRow row, int column) {
      values.truncate(column);
      encoders[column].encode(row, column, values);
    }

    /** Checks the row's primary key, and returns bytes that only rows with that key share. */
    public byte[] primaryKey() {
      keyCheck.check(values);
      int partitionBytes = 0;
      int longest = 0;
      for (int i = 0; i < encoders.length && isKey(i); i++) {
        longest = Math.max(longest, values.length(i));
        if (i < partitionParts) {
          partitionBytes += values.length(i) + (partitionParts > 1 ? FRAMING_BYTES : 0);
        }
      }
      if (partitionBytes == 0) {
        throw new ColonnadeException("its key column " + columns.get(0).name() + " is empty");
      }
      if (Math.max(longest, partitionBytes) > KeyCodec.MAX_BYTES) {
        throw new ColonnadeException("its key is longer than " + KeyCodec.MAX_BYTES + " bytes");
      }
      return join(false);
    }

    /** Bytes that only the rows of this row's partition share. */
    public byte[] partitionKey() {
      return join(true);
    }

    private byte[] join(boolean onlyPartition) {
      Values key = new Values();
      for (int i = 0; i < encoders.length && (onlyPartition ? i < partitionParts : isKey(i)); i++) {
        byte[] part = values.get(i);
        if (part != null && i >= partitionParts && columns.get(i).type() == ScalarType.DECIMAL) {
          // Clustering compares by value, so 1.5 and 1.50 are one row.
          BigInteger digits = new BigInteger(part, Integer.BYTES, part.length - Integer.BYTES);
          BigDecimal number = new BigDecimal(digits, ByteBuffer.wrap(part).getInt());
          part = ScalarBytes.ofDecimal(ScalarType.DECIMAL, number.stripTrailingZeros());
        }
        key.addInt(part == null ? Values.NULL : part.length);
        key.add(part);
      }
      return Arrays.copyOf(key.bytes(), key.byteSize());
    }
  }
}
