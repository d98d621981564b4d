package io.colonnade.connector.write.delta;

import io.colonnade.connector.convert.SparkTypes;
import io.colonnade.connector.convert.ValueEncoder;
import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.exec.StoredOrder;
import io.colonnade.storage.model.ring.KeyCodec;
import io.colonnade.storage.model.ring.Partitioner;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.ScalarType;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.model.schema.ValueText;
import io.colonnade.storage.model.schema.Values;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StringType;

/** Serializes the key of each {@link StoredRow}, and refuses one that would name another row. */
final class RowKeys {
  private final TableSchema schema;
  private final List<Column> columns;
  private final int partitionSize;
  private final ValueEncoder[] encoders;

  /** The columns that Spark shows as strings, and that have several spellings. */
  private final boolean[] spelt;

  private final boolean checksToken;
  private final boolean hasStatics;
  private final KeyCodec codec;
  private final Values key = new Values();
  private final Values other = new Values();

  RowKeys(StoredRow row, ZoneId zone) {
    schema = row.schema();
    columns = schema.primaryKey();
    partitionSize = schema.partitionKey().size();
    encoders = new ValueEncoder[columns.size()];
    spelt = new boolean[columns.size()];
    for (int i = 0; i < encoders.length; i++) {
      Column column = columns.get(i);
      DataType shown = SparkTypes.toSpark(row.value(column));
      encoders[i] = ValueEncoder.of(shown, column.type(), new ValueEncoder.Rules(zone, true, true));
      spelt[i] = shown instanceof StringType && column.type() != ScalarType.TEXT;
    }
    checksToken = needToken(schema);
    hasStatics = schema.hasStatics();
    codec = new KeyCodec(schema);
  }

  /** Whether equal values can be different partitions, as the decimals 1.0 and 1.00 are. */
  static boolean needToken(TableSchema schema) {
    return !schema.partitionKey().stream()
        .allMatch(column -> StoredOrder.hasUniqueEncoding(column.type()));
  }

  static String cannotSet(Column column) {
    return "%s is a key column, and cannot be set. Insert the row under its new key, and delete the old one"
        .formatted(column.name());
  }

  /** The values that were read last. They are valid until the next call. */
  Values key() {
    return key;
  }

  /** Reads the partition key alone. */
  void readPartition(InternalRow stored) {
    key.clear();
    encodeUpTo(partitionSize, stored);
    if (checksToken) {
      byte[] bytes = codec.join(key);
      if (Partitioner.MURMUR3.token(bytes, 0, bytes.length) != stored.getLong(columns.size())) {
        throw refusal(
            "its partition key is stored in other bytes than that value, as 1.00 is for 1.0. For a"
                + " decimal, read the key with spark.colonnade.asString; otherwise change it through CQL");
      }
    }
  }

  /** Reads the primary key. False for a row of static values alone, which has no clustering. */
  boolean readRow(InternalRow stored) {
    readPartition(stored);
    boolean onlyStatics = hasStatics;
    for (int i = partitionSize; i < columns.size(); i++) {
      onlyStatics &= stored.isNullAt(i);
    }
    if (!onlyStatics) {
      encodeUpTo(columns.size(), stored);
    }
    return !onlyStatics;
  }

  /** Reads the first values of a key from a user's list. False if it can match no row. */
  boolean readListed(InternalRow listed, int size) {
    key.clear();
    for (int i = 0; i < size; i++) {
      if (listed.isNullAt(i)) {
        return false;
      }
    }
    encodeUpTo(partitionSize, listed);
    boolean canExist = KeyCodec.canExist(key);
    encodeUpTo(size, listed);
    for (int i = 0; i < size; i++) {
      if (spelt[i]) {
        String given = listed.getUTF8String(i).toString();
        String shown =
            ValueText.format(columns.get(i).type(), key.bytes(), key.offset(i), key.length(i));
        if (!shown.equals(given)) {
          throw new ColonnadeException(
              "Cannot delete from %s: no row can have %s = '%s': that is spelt '%s'"
                  .formatted(schema.qualifiedName(), columns.get(i).name(), given, shown));
        }
      }
    }
    return canExist;
  }

  /** Refuses an updated row whose value of a key column is not the one that was read. */
  void requireSame(int column, InternalRow row, int ordinal) {
    other.clear();
    encoders[column].encode(row, ordinal, other);
    if (!Arrays.equals(other.get(0), column < key.size() ? key.get(column) : null)) {
      throw refusal(cannotSet(columns.get(column)));
    }
  }

  /** An error that names the row that was read last. */
  ColonnadeException refusal(String reason) {
    String where =
        key.size() == 0 ? "" : " where " + ValueText.describe(columns.subList(0, key.size()), key);
    return new ColonnadeException(
        "Cannot change a row of %s%s: %s".formatted(schema.qualifiedName(), where, reason));
  }

  ColonnadeException emptyKey() {
    return refusal(
        "a value of its key is empty or missing, and reads as null. Change it through CQL");
  }

  private void encodeUpTo(int size, InternalRow stored) {
    for (int i = key.size(); i < size; i++) {
      if (stored.isNullAt(i)) {
        throw emptyKey();
      }
      try {
        encoders[i].encodePresent(stored, i, key);
      } catch (ColonnadeException e) {
        key.truncate(i);
        String value = spelt[i] ? "'" + stored.getUTF8String(i) + "'" : "a value";
        throw refusal(
            "%s cannot be its key column %s: %s"
                .formatted(value, columns.get(i).name(), e.getMessage()));
      }
    }
  }
}
