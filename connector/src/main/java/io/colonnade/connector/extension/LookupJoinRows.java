package io.colonnade.connector.extension;

import io.colonnade.connector.catalyst.Trees;
import io.colonnade.connector.extension.LookupJoinExec.Kind;
import io.colonnade.connector.pushdown.Conditions;
import io.colonnade.storage.exec.predicate.Datum;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Objects;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.BasePredicate;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.JoinedRow;
import org.apache.spark.sql.catalyst.expressions.Predicate$;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection$;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.connector.metric.CustomTaskMetric;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.apache.spark.util.TaskCompletionListener;
import org.jspecify.annotations.Nullable;

/**
 * One task of a lookup join. It hashes a chunk of the list, looks up the chunk's distinct keys, and
 * streams what they find past the hash table, so a partition of any size fits. The lookups only
 * narrow what is read: Spark's own expressions decide what matches.
 */
final class LookupJoinRows implements Iterator<InternalRow> {
  /** Chunks start small, so that a query with a limit looks up few keys. */
  private static final int FIRST_CHUNK_ROWS = 1 << 10;

  private static final int MAX_CHUNK_ROWS = 1 << 16;
  private static final int CHUNK_GROWTH = 8;
  private static final long MAX_CHUNK_BYTES = 16 << 20;

  /**
   * The join, with its expressions bound.
   *
   * @param condition bound, like {@code result}, to a row of the list followed by one of the table
   */
  record Plan(
      Kind kind,
      LookupScanExec.Source table,
      List<Expression> listKeys,
      List<Expression> tableKeys,
      List<Expression> lookedUp,
      Expression condition,
      List<Expression> result)
      implements Serializable {}

  private static final class Listed {
    final InternalRow row;
    @Nullable Listed nextWithKey;
    boolean matched;

    Listed(InternalRow row) {
      this.row = row;
    }
  }

  private final Plan plan;
  private final Iterator<InternalRow> list;
  private final TaskContext task;
  private final boolean givesPairs;
  private final UnsafeProjection listKey;
  private final BasePredicate[] filters;
  private final UnsafeProjection columns;
  private final UnsafeProjection tableKey;
  private final BasePredicate condition;
  private final UnsafeProjection result;
  private final JoinedRow pair = new JoinedRow();
  private final InternalRow nulls;
  private final InternalRow flag = new GenericInternalRow(1);
  private final Map<UnsafeRow, Listed> byKey = new HashMap<>();

  private int chunkRows = FIRST_CHUNK_ROWS;
  private @Nullable UnsafeRow previousKey;
  private @Nullable PartitionReader<ColumnarBatch> reader;
  private Iterator<InternalRow> found = Collections.emptyIterator();

  /** The next row of the list to pair with the table's current row. */
  private @Nullable Listed candidate;

  /** The chunk's rows, which are judged after all that their keys find has been read. */
  private Iterator<Listed> unjudged = Collections.emptyIterator();

  private @Nullable InternalRow next;

  LookupJoinRows(Plan plan, Iterator<InternalRow> list, TaskContext task) {
    this.plan = plan;
    this.list = list;
    this.task = task;
    givesPairs = plan.kind == Kind.INNER || plan.kind == Kind.OUTER || plan.kind == Kind.TABLE_SEMI;
    listKey = projection(plan.listKeys);
    filters = plan.table.filters().stream().map(this::predicate).toArray(BasePredicate[]::new);
    columns = projection(plan.table.columns());
    tableKey = projection(plan.tableKeys);
    condition = predicate(plan.condition);
    result = projection(plan.result);
    nulls = new GenericInternalRow(plan.table.columns().size());
    task.addTaskCompletionListener((TaskCompletionListener) ended -> closeReader());
  }

  @Override
  public boolean hasNext() {
    while (next == null) {
      if (candidate != null) {
        match(candidate);
      } else if (found.hasNext()) {
        probe(found.next());
      } else if (reader != null) {
        readBatch(reader);
      } else if (unjudged.hasNext()) {
        judge(unjudged.next());
      } else if (list.hasNext()) {
        startChunk();
      } else {
        return false;
      }
    }
    return true;
  }

  @Override
  public InternalRow next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    InternalRow row = Objects.requireNonNull(next);
    next = null;
    return row;
  }

  private void startChunk() {
    byKey.clear();
    List<Listed> chunk = new ArrayList<>();
    List<Datum[]> keys = new ArrayList<>();
    long bytes = 0;
    while (chunk.size() < chunkRows && bytes < MAX_CHUNK_BYTES && list.hasNext()) {
      InternalRow row = list.next();
      UnsafeRow key = listKey.apply(row).copy();
      if (plan.kind == Kind.TABLE_SEMI && key.equals(previousKey)) {
        continue;
      }
      previousKey = key;
      Listed listed = new Listed(row.copy());
      chunk.add(listed);
      bytes += key.getSizeInBytes() + (row instanceof UnsafeRow flat ? flat.getSizeInBytes() : 0);
      if (!key.anyNull()) {
        listed.nextWithKey = byKey.put(key, listed);
        if (listed.nextWithKey == null) {
          addLookup(key, keys);
        }
      }
    }
    chunkRows = Math.min(MAX_CHUNK_ROWS, chunkRows * CHUNK_GROWTH);
    unjudged = chunk.iterator();
    reader = keys.isEmpty() ? null : plan.table.readers().open(keys);
  }

  private void addLookup(UnsafeRow key, List<Datum[]> keys) {
    Datum[] values = new Datum[plan.lookedUp.size()];
    for (int i = 0; i < values.length; i++) {
      Object value = plan.lookedUp.get(i).eval(key);
      if (value == null) {
        // The value is beyond the range of the table's column.
        return;
      }
      values[i] = Conditions.datum(value);
    }
    keys.add(values);
  }

  private void readBatch(PartitionReader<ColumnarBatch> open) {
    task.killTaskIfInterrupted();
    try {
      if (open.next()) {
        ColumnarBatch batch = open.get();
        metric(LookupScanExec.ROWS).add(batch.numRows());
        found = batch.rowIterator();
      } else {
        closeReader();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void probe(InternalRow stored) {
    for (BasePredicate filter : filters) {
      if (!filter.eval(stored)) {
        return;
      }
    }
    UnsafeRow row = columns.apply(stored);
    pair.withRight(row);
    candidate = byKey.get(tableKey.apply(row));
  }

  private void match(Listed listed) {
    candidate = listed.nextWithKey;
    if ((givesPairs || !listed.matched) && condition.eval(pair.withLeft(listed.row))) {
      listed.matched = true;
      next = givesPairs ? result.apply(pair) : null;
    }
  }

  private void judge(Listed listed) {
    boolean given =
        switch (plan.kind) {
          case INNER, TABLE_SEMI -> false;
          case OUTER, ANTI -> !listed.matched;
          case SEMI -> listed.matched;
          case EXISTENCE -> true;
        };
    if (given) {
      flag.setBoolean(0, listed.matched);
      next = result.apply(pair.apply(listed.row, plan.kind == Kind.EXISTENCE ? flag : nulls));
    }
  }

  private void closeReader() {
    PartitionReader<ColumnarBatch> open = reader;
    if (open == null) {
      return;
    }
    reader = null;
    try (open) {
      for (CustomTaskMetric counted : open.currentMetricsValues()) {
        metric(counted.name()).add(counted.value());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private SQLMetric metric(String name) {
    return Objects.requireNonNull(plan.table.metrics().get(name), name);
  }

  private UnsafeProjection projection(List<Expression> expressions) {
    UnsafeProjection projection =
        UnsafeProjection$.MODULE$.createObject(Trees.sequence(expressions));
    projection.initialize(task.partitionId());
    return projection;
  }

  private BasePredicate predicate(Expression expression) {
    BasePredicate predicate = Predicate$.MODULE$.create(expression);
    predicate.initialize(task.partitionId());
    return predicate;
  }
}
