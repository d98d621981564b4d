package io.colonnade.connector.read;

import io.colonnade.connector.options.ReadOptions;
import io.colonnade.storage.exec.Query;
import io.colonnade.storage.exec.QueryPlan;
import io.colonnade.storage.exec.StoredOrder;
import io.colonnade.storage.exec.operator.Limit;
import io.colonnade.storage.exec.predicate.AccessPath;
import io.colonnade.storage.exec.predicate.Condition;
import io.colonnade.storage.exec.predicate.Datum;
import io.colonnade.storage.exec.predicate.KeyPrefixes;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.ScalarType;
import io.colonnade.storage.model.schema.Slice;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.model.schema.Values;
import io.colonnade.storage.table.BatchReader;
import io.colonnade.storage.table.Field;
import io.colonnade.storage.table.LookupSnapshot;
import io.colonnade.storage.table.ScanPlan.Readers;
import io.colonnade.storage.table.SizeEstimate;
import io.colonnade.storage.table.Splitting;
import io.colonnade.storage.table.TableSnapshot;
import java.io.Serializable;
import java.util.List;
import java.util.Set;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/** The rows of a scan, read by keys that the tasks of a join find. */
public final class LookupTable {
  private final ColonnadeScan scan;
  private final ScanSource source;
  private final TableSchema schema;
  private final LookupSnapshot snapshot;

  private LookupTable(ColonnadeScan scan, LookupSnapshot snapshot) {
    this.scan = scan;
    this.snapshot = snapshot;
    source = scan.source();
    schema = snapshot.schema();
  }

  /** Null if the scan gives anything but plain rows, or its keys cannot be looked up. */
  public static @Nullable LookupTable of(ColonnadeScan scan) {
    Query query = scan.query();
    LookupSnapshot snapshot = scan.table().forLookups();
    if (snapshot == null
        || !scan.source().options().pushdown()
        || !query.equals(rows(query, List.of()))
        || scan.plan().path().isEmpty()) {
      return null;
    }
    LookupTable table = new LookupTable(scan, snapshot);
    boolean possible =
        table.schema.partitionKey().stream()
            .allMatch(
                column -> StoredOrder.hasUniqueEncoding(column.type()) && table.shows(column));
    return possible ? table : null;
  }

  public TableSnapshot snapshot() {
    return source.table();
  }

  public ReadOptions options() {
    return source.options();
  }

  /** The leading columns of the primary key that the scan shows as they are stored. */
  public List<String> keyColumns() {
    return schema.primaryKey().stream().takeWhile(this::shows).map(Column::name).toList();
  }

  public int partitionKeyColumns() {
    return schema.partitionKey().size();
  }

  /** Whether the query's own condition already names the partitions to read. */
  public boolean namesKeys() {
    return scan.plan().path().keys() != null;
  }

  /** The best guess at what the scan would read. */
  public SizeEstimate size() {
    SizeEstimate planned = scan.plan().scan().size();
    return namesKeys() ? planned : snapshot.likelySize().get();
  }

  /** As {@link LookupSnapshot#lookupCost}. */
  public int lookupCost() {
    return snapshot.lookupCost();
  }

  /** The table and the scan's conditions, as EXPLAIN shows them. */
  public String describe() {
    Condition where = scan.query().where();
    return schema.qualifiedName()
        + (where.isAlways() ? "" : ", filter: [" + where.describe() + "]")
        + ", asOf: "
        + source.asOf();
  }

  /**
   * Plans lookups by the first {@code columns} of the {@link #keyColumns}.
   *
   * @param anyRow whether one row of each partition is enough
   */
  public KeyReaders plan(int columns, boolean anyRow) {
    AccessPath scanned = scan.plan().path();
    boolean slicesEach = columns > partitionKeyColumns();
    AccessPath path =
        new AccessPath(
            null,
            slicesEach ? Slice.ALL : scanned.slices(),
            Condition.always(),
            slicesEach ? Condition.always() : scanned.onSlices(),
            slicesEach
                ? Condition.and(List.of(scanned.onSlices(), scanned.residual()))
                : scanned.residual());
    QueryPlan plan =
        QueryPlan.of(
            snapshot,
            rows(scan.query(), anyRow ? List.of(new Limit(List.of(), 1)) : List.of()),
            path,
            source.asOf(),
            Splitting.bySize(SparkSession.active().sparkContext().defaultParallelism()));
    List<Values> named = scanned.keys();
    return new KeyReaders(
        new KeyPrefixes(
            schema,
            named == null ? null : Set.copyOf(named),
            plan.path().slices(),
            scanned.onSlices()),
        plan.scan().readers(),
        scan.readSchema());
  }

  private boolean shows(Column column) {
    return column.type() instanceof ScalarType
        && scan.query().fields().contains(new Field.Value(column))
        && !source.table().maskedColumns().contains(column.name());
  }

  private static Query rows(Query query, List<Limit> perPartition) {
    return new Query(query.fields(), query.where(), null, null, perPartition);
  }

  /** Opens lookups on executors. */
  public record KeyReaders(KeyPrefixes prefixes, Readers<BatchReader> readers, StructType schema)
      implements Serializable {
    /** Reads each row with one of the keys once, and perhaps other rows. */
    public PartitionReader<ColumnarBatch> open(List<Datum[]> keys) {
      return new ColumnarReader(readers, prefixes.split(keys), schema);
    }
  }
}
