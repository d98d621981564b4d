package io.colonnade.storage.sstable;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.colonnade.storage.model.ring.KeyCodec;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.MarshalNames;
import io.colonnade.storage.model.schema.ScalarType;
import io.colonnade.storage.model.schema.TableSchema;
import java.util.List;

/**
 * What the rows of an SSTable are encoded against: the types of the keys, the columns that rows may
 * have, and a base for timestamps. The bases of TTLs and expiry times are Cassandra's defaults.
 */
public final class FileHeader {
  /** The base for timestamps that are not known beforehand. */
  public static final long DEFAULT_BASE = SerializationHeader.TIMESTAMP_EPOCH;

  private static final Column HIDDEN_CLUSTERING =
      new Column("column1", ScalarType.TEXT, Column.Kind.CLUSTERING);

  private final TableSchema schema;
  private final List<Column> statics;
  private final List<Column> regulars;
  private final long timestampBase;

  /**
   * Describes a file.
   *
   * @param columns the columns that may have cells; key columns are ignored
   * @param timestampBase any timestamp can be written, but those just above this take the fewest
   *     bytes
   */
  public FileHeader(TableSchema schema, List<Column> columns, long timestampBase) {
    this.schema = schema;
    List<Column> values =
        schema.hasHiddenValue()
            ? List.of(Column.HIDDEN_VALUE)
            : inCellOrder(columns, Column.Kind.REGULAR);
    this.statics = staticIsTheRow() ? values : inCellOrder(columns, Column.Kind.STATIC);
    this.regulars = staticIsTheRow() ? List.of() : values;
    this.timestampBase = timestampBase;
  }

  /** The columns of one kind in the order of their cells. */
  public static List<Column> inCellOrder(List<Column> columns, Column.Kind kind) {
    return columns.stream()
        .filter(column -> column.kind() == kind)
        .sorted(Column.CELL_ORDER)
        .toList();
  }

  public TableSchema schema() {
    return schema;
  }

  /** A compact table without clustering stores its one row as the static row. */
  public boolean staticIsTheRow() {
    return schema.layout() == TableSchema.Layout.STATIC_COMPACT;
  }

  public List<Column> statics() {
    return statics;
  }

  public List<Column> regulars() {
    return regulars;
  }

  public long timestampBase() {
    return timestampBase;
  }

  /** The last part of Statistics.db. */
  public byte[] serialize() {
    ByteOutput out = new ByteOutput();
    out.putVarInt(timestampBase - DEFAULT_BASE);
    out.putVarInt(0);
    out.putVarInt(0);
    putText(out, MarshalNames.format(new KeyCodec(schema).type(), schema.keyspace()));
    List<Column> clustering = staticIsTheRow() ? List.of(HIDDEN_CLUSTERING) : schema.clustering();
    out.putVarInt(clustering.size());
    for (Column column : clustering) {
      putText(out, MarshalNames.format(column, schema.keyspace()));
    }
    for (List<Column> columns : List.of(statics, regulars)) {
      out.putVarInt(columns.size());
      for (Column column : columns) {
        putText(out, column.name());
        putText(out, MarshalNames.format(column, schema.keyspace()));
      }
    }
    return out.toArray();
  }

  private static void putText(ByteOutput out, String text) {
    byte[] bytes = text.getBytes(UTF_8);
    out.putWithVarIntLength(bytes, 0, bytes.length);
  }
}
