package io.colonnade.storage.model.ring;

import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.CqlType;
import io.colonnade.storage.model.schema.MalformedValueException;
import io.colonnade.storage.model.schema.Parts;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.model.schema.ValueText;
import io.colonnade.storage.model.schema.Values;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;

/**
 * Joins the columns of a partition key into its bytes, and splits them again. One column is bare;
 * several are a composite. Not for use by two threads.
 */
public final class KeyCodec {
  /** The most bytes that a partition key, or the values of a clustering together, may have. */
  public static final int MAX_BYTES = 0xFFFF;

  /** A composite frames each of its parts with a length and an end byte. */
  private static final int PART_FRAME = Short.BYTES + 1;

  private final List<Column> columns;
  private final CqlType type;
  private final Parts parts;

  public KeyCodec(TableSchema schema) {
    columns = schema.partitionKey();
    type =
        columns.size() == 1
            ? columns.get(0).type()
            : new CqlType.Composite(columns.stream().map(Column::type).toList());
    parts = new Parts(type);
  }

  /** The type of the whole key, as an SSTable's header names it. */
  public CqlType type() {
    return type;
  }

  /** Whether a partition can have these column values: no key is empty or too long. */
  public static boolean canExist(Values values) {
    int size = values.byteSize() + (values.size() == 1 ? 0 : PART_FRAME * values.size());
    return size > 0 && size <= MAX_BYTES;
  }

  /** The distinct keys with these column values that can exist, in ring order. */
  public List<PartitionKey> onRing(List<Values> keys, Partitioner partitioner) {
    return keys.stream()
        .filter(KeyCodec::canExist)
        .map(key -> partitioner.key(join(key)))
        .distinct()
        .sorted(partitioner)
        .toList();
  }

  /** Adds to {@code target} the key with these column values. */
  public void join(Values values, Values target) {
    if (columns.size() == 1) {
      target.add(values.bytes(), values.offset(0), values.length(0));
    } else {
      Parts.join(type, values, target);
    }
  }

  public byte[] join(Values values) {
    Values key = new Values();
    join(values, key);
    return Arrays.copyOf(key.bytes(), Math.max(0, key.length(0)));
  }

  /** Replaces the content of {@code target} with the key's column values. */
  public void split(byte[] key, int offset, int length, Values target) {
    target.clear();
    if (columns.size() == 1) {
      target.add(key, offset, length);
      return;
    }
    parts.reset(key, offset, length);
    while (parts.next()) {
      target.add(key, parts.offset(), parts.length());
    }
    if (target.size() != columns.size()) {
      throw new MalformedValueException(type);
    }
  }

  /** The key for a message or a plan, such as {@code pet = 'Rex', day = 3}. */
  public String describe(byte[] key, int offset, int length) {
    try {
      Values values = new Values();
      split(key, offset, length, values);
      return ValueText.describe(columns, values);
    } catch (MalformedValueException e) {
      return "0x" + HexFormat.of().formatHex(key, offset, offset + length);
    }
  }
}
