package io.colonnade.storage.backend.cluster.read;

import com.datastax.oss.driver.api.core.cql.BoundStatementBuilder;
import io.colonnade.storage.backend.cluster.metadata.TableMetadata;
import io.colonnade.storage.backend.cluster.session.Thrift;
import io.colonnade.storage.backend.cluster.statement.CqlIdentifiers;
import io.colonnade.storage.backend.cluster.statement.RowRange;
import io.colonnade.storage.backend.cluster.statement.TokenBounds;
import io.colonnade.storage.model.ring.Partitioner;
import io.colonnade.storage.model.ring.TokenRange;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.Slice;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.model.schema.Values;
import io.colonnade.storage.table.Field;
import io.colonnade.storage.table.KeySplit;
import io.colonnade.storage.table.ScanRequest;
import io.colonnade.storage.table.ScanRequest.Ends;
import io.colonnade.storage.table.ScanRequest.Match;
import java.io.Serializable;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Builds the queries for any split of one request.
 *
 * @param boundColumns how many leading clustering columns a query may restrict
 * @param match an equality that the server answers from an index, or null
 * @param headRows if positive, the rows pass through a {@link PartitionHeadScan} with this limit
 * @param tasks how many splits run at once and share the rate limit
 */
public record ClusterScan(
    Selection selection,
    Partitioner partitioner,
    List<Slice> slices,
    int boundColumns,
    Ends ends,
    @Nullable Match match,
    int headRows,
    long rowsPerSplit,
    int nowSeconds,
    int tasks)
    implements Serializable {

  /** The latest second, in January 2038, at which a read can ask the server to evaluate TTLs. */
  static final int MAX_NOW_SECONDS = Integer.MAX_VALUE - 1;

  /** A lookup costs the server about as much as this many rows of a scan. */
  private static final int HEAD_ROWS = 100;

  /**
   * The last rows of a partition are fetched in reverse and held in memory, which limits their
   * number.
   */
  private static final int MAX_LAST_ROWS = 10_000;

  static ClusterScan of(
      TableMetadata table,
      ScanRequest request,
      List<Field> fields,
      @Nullable Match match,
      int tasks) {
    TableSchema schema = table.definition().schema();
    Thrift thrift = table.definition().thrift();
    List<Column> clustering = schema.clustering();
    // ScyllaDB can lose a partition under PER PARTITION LIMIT. Scans need that clause, but lookups
    // do not.
    boolean canLimit = request.keys() != null || !table.connection().isScylla();
    // A compact table's rows may lack trailing clustering values, and no CQL bound can resume after
    // such a row.
    boolean canResume =
        match == null
            && canLimit
            && !table.masksAny(schema.primaryKey())
            && !clustering.isEmpty()
            && (schema.layout() == TableSchema.Layout.CQL || clustering.size() == 1);
    Ends ends = request.ends();
    if (!canResume
        || !request.matches().isEmpty()
        || ends.first() == ScanRequest.UNLIMITED
        || ends.last() > MAX_LAST_ROWS) {
      ends = Ends.ALL_ROWS;
    } else if (ends.last() == 0) {
      ends = new Ends(Math.max(1, ends.first()), 0);
    }
    int headRows = 0;
    int boundColumns = thrift == Thrift.SUPER_COLUMNS ? 1 : clustering.size();
    if (thrift == Thrift.SUPER_COLUMNS) {
      headRows = ScanRequest.UNLIMITED;
    } else if (request.keys() == null
        && (ends.last() > 0 || !isOneRange(schema, request.slices()))) {
      headRows = canResume ? HEAD_ROWS : ScanRequest.UNLIMITED;
    }
    return new ClusterScan(
        Selection.of(schema, fields, headRows > 0 || ends.last() > 0)
            .withMaskedKey(table.masksAny(schema.partitionKey())),
        table.ring().partitioner(),
        request.slices(),
        boundColumns,
        ends,
        match,
        headRows,
        request.rowsPerSplit() == ScanRequest.UNLIMITED ? 0 : request.rowsPerSplit(),
        (int) Math.max(0, request.now().getEpochSecond()),
        tasks);
  }

  /** The rows of a split, each partition's together and in clustering order. */
  public Pages open(Fetcher fetcher, ClusterSplit split) {
    List<Column> clustering = selection.schema().clustering();
    Lookups lookups = new Lookups(fetcher, selection);
    List<RowRange> ranges =
        headRows == 0 && split.ranges().isEmpty()
            ? RowRange.exactly(clustering, slices)
            : RowRange.around(clustering, slices, boundColumns);
    Stream<Supplier<Pages>> queries =
        split.ranges().isEmpty()
            ? split.keys().stream().flatMap(key -> lookups.of(key, ranges, ends).stream())
            : ranges.stream()
                .flatMap(rows -> split.ranges().stream().map(t -> () -> scan(fetcher, t, rows)));
    Pages pages = new Lookahead(fetcher, queries.iterator());
    return headRows == 0
        ? pages
        : new Lookahead(fetcher, new PartitionHeadScan(this, pages, lookups));
  }

  /** The rows of some keys, with their partitions in any order. */
  public Pages lookUp(Fetcher fetcher, KeySplit split) {
    return new Lookahead(fetcher, new GroupedLookups(fetcher, selection, ends).of(split));
  }

  private Pages scan(Fetcher fetcher, TokenRange range, RowRange rows) {
    TokenBounds tokens = TokenBounds.of(selection.schema(), partitioner, range);
    String conditions = tokens.cql() + rows.cql();
    Values more = new Values();
    if (match != null) {
      conditions += " AND " + CqlIdentifiers.of(match.column()) + " = ?";
      more.add(match.value());
    }
    boolean filters = match != null || !rows.cql().isEmpty();
    String cql = selection.cql(true) + conditions.replaceFirst("^ AND ", " WHERE ");
    int limit = headRows > 0 ? headRows : ends.first();
    if (limit != ScanRequest.UNLIMITED) {
      cql += " PER PARTITION LIMIT ?";
      more.addInt(limit);
    }
    BoundStatementBuilder statement =
        fetcher.bind(
            filters ? cql + " ALLOW FILTERING" : cql, tokens.values(), rows.values(), more);
    return fetcher.start(statement.setRoutingToken(tokens.route()).build(), null);
  }

  private static boolean isOneRange(TableSchema schema, List<Slice> slices) {
    return slices.size() == 1
        && RowRange.exactly(schema.clustering(), slices)
            .equals(RowRange.around(schema.clustering(), slices, Integer.MAX_VALUE));
  }
}
