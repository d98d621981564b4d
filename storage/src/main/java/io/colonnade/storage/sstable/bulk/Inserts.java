package io.colonnade.storage.sstable.bulk;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.model.ring.KeyCodec;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.model.schema.Values;
import io.colonnade.storage.sstable.FileHeader;
import io.colonnade.storage.table.KeyCheck;
import io.colonnade.storage.table.RowWriter;
import io.colonnade.storage.table.WriteRequest;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The layout of one write's rows, and the checks that each row must pass. A buffer stores a row's
 * clustering, then its static values, then its regular values, the last two in cell order. It is
 * not thread-safe.
 */
public final class Inserts {
  /** The limit on a row's size. It is the largest value that a server reads by default. */
  public static final int MAX_ROW_BYTES = 256 << 20;

  /** Twenty years, as in Cassandra. */
  private static final int MAX_TTL = 630_720_000;

  private final TableSchema schema;
  private final List<Column> columns;
  private final boolean ignoreNulls;
  private final long nowSeconds;
  private final int defaultTtl;
  private final KeyCodec keyCodec;
  private final List<Column> clustering;
  private final List<Column> statics;
  private final List<Column> regulars;
  private final int[] keyFields;
  private final int[] clusteringFields;
  private final KeyCheck keyCheck;

  /** The latest drop of any column being written, if there is one. */
  private final TableSchema.@Nullable Dropped lastDropped;

  /**
   * Checks that the request's columns can make rows of the table.
   *
   * @param nowSeconds when TTLs start and tombstones are made
   */
  public Inserts(TableSchema schema, WriteRequest request, long nowSeconds) {
    this.schema = schema;
    this.columns = request.columns();
    this.ignoreNulls = request.ignoreNulls();
    this.nowSeconds = nowSeconds;
    defaultTtl = schema.defaultTtl();
    keyCodec = new KeyCodec(schema);
    statics = FileHeader.inCellOrder(columns, Column.Kind.STATIC);
    regulars = FileHeader.inCellOrder(columns, Column.Kind.REGULAR);
    boolean onlyStatics = !statics.isEmpty() && columns.stream().allMatch(Column::isPerPartition);
    clustering = onlyStatics ? List.of() : schema.clustering();
    keyFields = fieldsOf(schema.partitionKey());
    clusteringFields = fieldsOf(clustering);
    keyCheck = new KeyCheck(schema.qualifiedName(), columns);
    Set<String> names = columns.stream().map(Column::name).collect(Collectors.toSet());
    lastDropped =
        schema.dropped().stream()
            .filter(dropped -> names.contains(dropped.column().name()))
            .max(Comparator.comparingLong(TableSchema.Dropped::timestamp))
            .orElse(null);
  }

  TableSchema schema() {
    return schema;
  }

  boolean ignoreNulls() {
    return ignoreNulls;
  }

  long nowSeconds() {
    return nowSeconds;
  }

  KeyCodec keyCodec() {
    return keyCodec;
  }

  /** The clustering columns that rows have: none if the write sets only static values. */
  List<Column> clustering() {
    return clustering;
  }

  List<Column> statics() {
    return statics;
  }

  List<Column> regulars() {
    return regulars;
  }

  int[] keyFields() {
    return keyFields;
  }

  int firstClusteringField() {
    return clusteringFields[0];
  }

  int[] storedFields() {
    return fieldsOf(Stream.of(clustering, statics, regulars).flatMap(List::stream).toList());
  }

  int ttlFor(int ttl) {
    if (ttl < RowWriter.DEFAULT_TTL || ttl > MAX_TTL) {
      throw new ColonnadeException(
          "A TTL must be 0 to %d seconds, but is %d".formatted(MAX_TTL, ttl));
    }
    return ttl == RowWriter.DEFAULT_TTL ? defaultTtl : ttl;
  }

  /** Refuses a row that cannot be stored, and tells whether it sets only static values. */
  boolean check(Values row, long timestamp) {
    if (row.byteSize() > MAX_ROW_BYTES) {
      throw refusal(row, "it is larger than the limit of " + MAX_ROW_BYTES + " bytes");
    }
    if (lastDropped != null
        && timestamp != RowWriter.ASSIGN_TIMESTAMP
        && timestamp <= lastDropped.timestamp()) {
      throw refusal(row, hiddenBy(lastDropped));
    }
    return keyCheck.check(row);
  }

  /** The reason for refusing a cell that is not newer than an earlier drop of its column. */
  public static String hiddenBy(TableSchema.Dropped drop) {
    return "column %s was once dropped, which hides what is written to it at or before timestamp %d"
        .formatted(drop.column().name(), drop.timestamp());
  }

  ColonnadeException refusal(Values row, String reason) {
    return keyCheck.refusal(row, reason);
  }

  private int[] fieldsOf(List<Column> wanted) {
    Map<String, Integer> fields = new HashMap<>();
    for (int field = 0; field < columns.size(); field++) {
      fields.put(columns.get(field).name(), field);
    }
    int[] result = new int[wanted.size()];
    for (int i = 0; i < result.length; i++) {
      Integer field = fields.get(wanted.get(i).name());
      if (field == null) {
        throw new ColonnadeException(
            "A write to %s needs its key column %s"
                .formatted(schema.qualifiedName(), wanted.get(i).name()));
      }
      result[i] = field;
    }
    return result;
  }
}
