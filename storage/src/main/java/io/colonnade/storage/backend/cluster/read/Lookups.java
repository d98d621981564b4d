package io.colonnade.storage.backend.cluster.read;

import com.datastax.oss.driver.api.core.cql.BoundStatement;
import io.colonnade.storage.backend.cluster.session.Page;
import io.colonnade.storage.backend.cluster.statement.CqlIdentifiers;
import io.colonnade.storage.backend.cluster.statement.RowRange;
import io.colonnade.storage.model.ring.KeyCodec;
import io.colonnade.storage.model.schema.ClusteringOrder;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.CqlType;
import io.colonnade.storage.model.schema.Parts;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.model.schema.Values;
import io.colonnade.storage.table.ScanRequest;
import io.colonnade.storage.table.ScanRequest.Ends;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs queries that name the partitions they read. */
final class Lookups {
  private final Fetcher fetcher;
  private final Selection selection;
  private final KeyCodec keys;
  private final List<Column> clustering;
  private final String select;

  Lookups(Fetcher fetcher, Selection selection) {
    TableSchema schema = selection.schema();
    this.fetcher = fetcher;
    this.selection = selection;
    keys = new KeyCodec(schema);
    clustering = schema.clustering();
    select = selection.cql(false) + " WHERE " + CqlIdentifiers.equalities(schema.partitionKey());
  }

  /**
   * Returns unsent queries that give at least the requested first and last rows of the ranges, in
   * stored order.
   */
  List<Supplier<Pages>> of(Values key, List<RowRange> ranges, Ends ends) {
    return ranges.stream().<Supplier<Pages>>map(range -> () -> start(key, range, ends)).toList();
  }

  /** Sends one query for several keys, which differ only in their last column. */
  Pages startAll(List<Values> group, RowRange range) {
    List<Column> columns = selection.schema().partitionKey();
    int last = columns.size() - 1;
    StringBuilder cql = new StringBuilder(selection.cql(true)).append(" WHERE ");
    for (Column column : columns.subList(0, last)) {
      cql.append(CqlIdentifiers.of(column)).append(" = ? AND ");
    }
    cql.append(CqlIdentifiers.of(columns.get(last))).append(" IN ?").append(range.cql());
    Values listed = new Values();
    group.forEach(key -> listed.add(key.bytes(), key.offset(last), key.length(last)));
    Values bound = group.get(0).copy();
    bound.truncate(last);
    Parts.join(new CqlType.ListOf(columns.get(last).type(), false), listed, bound);
    BoundStatement statement =
        fetcher
            .bind(cql.toString(), bound, range.values())
            .setRoutingKey(ByteBuffer.wrap(keys.join(group.get(0))))
            .build();
    return fetcher.start(statement, null);
  }

  private Pages start(Values key, RowRange range, Ends ends) {
    Pages first = ends.first() == 0 ? () -> null : query(key, range, "", ends.first());
    if (ends.last() == 0) {
      return first;
    }
    Column leading = clustering.get(0);
    String reversed =
        " ORDER BY " + CqlIdentifiers.of(leading) + (leading.descending() ? " ASC" : " DESC");
    return new BothEnds(first, query(key, range, reversed, ends.last()));
  }

  private Pages query(Values key, RowRange range, String order, int limit) {
    boolean limited = limit != ScanRequest.UNLIMITED;
    String cql = select + range.cql() + order + (limited ? " LIMIT ?" : "");
    Values rows = new Values();
    if (limited) {
      rows.addInt(limit);
    }
    BoundStatement statement =
        fetcher
            .bind(cql, key, range.values(), rows)
            .setRoutingKey(ByteBuffer.wrap(keys.join(key)))
            .build();
    return fetcher.start(statement, key);
  }

  /**
   * Returns the first rows, then the last rows from a reversed query, in stored order and without
   * duplicates.
   */
  private final class BothEnds implements Pages {
    private final Pages first;
    private final Pages reversed;
    private final PageCursor row = new PageCursor(selection);
    private final ClusteringOrder order = new ClusteringOrder(clustering);
    private @Nullable Values reached;
    private @Nullable Deque<Page> last;

    BothEnds(Pages first, Pages reversed) {
      this.first = first;
      this.reversed = reversed;
    }

    @Override
    public @Nullable Page next() {
      Page page = first.next();
      if (page != null) {
        for (row.open(page); row.next(); ) {
          if (row.rowEnd() == page.end()) {
            reached = row.clustering().copy();
          }
        }
        return page;
      }
      if (last == null) {
        last = readReversed();
      }
      return last.poll();
    }

    private Deque<Page> readReversed() {
      Deque<Page> rows = new ArrayDeque<>();
      for (Page page = reversed.next(); page != null; page = reversed.next()) {
        for (row.open(page); row.next(); ) {
          if (reached == null || order.compareRows(row.clustering(), reached) > 0) {
            rows.push(page.part(row.rowStart(), row.rowEnd(), 1));
          }
        }
      }
      return rows;
    }
  }
}
