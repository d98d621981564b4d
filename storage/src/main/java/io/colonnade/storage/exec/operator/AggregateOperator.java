package io.colonnade.storage.exec.operator;

import io.colonnade.storage.exec.operator.Aggregation.Aggregate;
import io.colonnade.storage.exec.operator.Aggregation.Group;
import io.colonnade.storage.model.vector.Batch;
import io.colonnade.storage.model.vector.Vector;
import io.colonnade.storage.table.BatchReader;
import io.colonnade.storage.table.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Aggregates one split. Rows arrive grouped by partition and sorted by clustering, so consecutive
 * rows often belong to one group. The operator looks the group up once for each such range and
 * passes the range to the accumulators.
 *
 * <p>It emits its groups whenever there are many, so its memory does not grow with the split. A
 * complete aggregation does so only at a point where no earlier group can occur again.
 */
public final class AggregateOperator extends Operator {
  /**
   * A partial aggregation holds more groups, because each one emitted early adds to the shuffle.
   */
  private static final int PARTIAL_GROUPS = 1 << 17;

  private final boolean complete;
  private final Grouper[] groupers;
  private final Grouper[] perRun;
  private final Grouper[] perRow;
  private final int[] sameValueEnds;
  private final Accumulator[] accumulators;
  private final GroupTable table = new GroupTable();
  private final Batch output;

  // The position at which the input continues.
  private @Nullable Batch batch;
  private int run;
  private int row;
  private boolean exhausted;

  public AggregateOperator(BatchReader input, List<Field> fields, Aggregation aggregation) {
    super(input);
    complete = aggregation.complete();
    List<Vector> vectors = new ArrayList<>();
    List<Grouper> all = new ArrayList<>();
    for (Group group : aggregation.groups()) {
      all.add(Grouper.of(group, fields));
      vectors.add(Vector.of(group.type(), group.field().shape()));
    }
    groupers = all.toArray(Grouper[]::new);
    perRun =
        all.stream().filter(g -> fields.get(g.column).isPerPartition()).toArray(Grouper[]::new);
    perRow =
        all.stream().filter(g -> !fields.get(g.column).isPerPartition()).toArray(Grouper[]::new);
    sameValueEnds = new int[perRow.length];
    accumulators = new Accumulator[aggregation.aggregates().size()];
    for (int i = 0; i < accumulators.length; i++) {
      Aggregate aggregate = aggregation.aggregates().get(i);
      accumulators[i] = Accumulator.of(aggregate, fields, aggregation.overflow());
      vectors.add(Vector.of(aggregate.type(), aggregate.shape()));
    }
    output = new Batch(vectors.toArray(Vector[]::new), new boolean[vectors.size()]);
  }

  @Override
  public @Nullable Batch next() {
    if (exhausted) {
      return null;
    }
    output.clear();
    table.clear();
    while (batch == null || addRest(batch)) {
      batch = input.next();
      run = 0;
      row = 0;
      Arrays.fill(sameValueEnds, 0);
      if (batch == null) {
        exhausted = true;
        break;
      }
    }
    int groups = table.size();
    if (groups == 0 && groupers.length == 0) {
      // Without GROUP BY there is one row even for empty input.
      open(groups++);
    }
    return groups == 0 ? null : emit(groups);
  }

  /** Adds the rest of the batch. Returns false if the groups must be emitted before its end. */
  private boolean addRest(Batch rows) {
    for (; run < rows.runs(); run++) {
      table.cutKey(0);
      for (Grouper grouper : perRun) {
        grouper.addKey(rows, run, run + 1, table);
      }
      int runKeyLength = table.keyLength();
      int runEnd = rows.runEnd(run);
      while (row < runEnd) {
        table.cutKey(runKeyLength);
        int end = runEnd;
        for (int i = 0; i < perRow.length; i++) {
          // The end of a column's equal values is found once, however often other columns change
          // before it.
          int to = row < sameValueEnds[i] ? row + 1 : runEnd;
          sameValueEnds[i] = Math.max(sameValueEnds[i], perRow[i].addKey(rows, row, to, table));
          end = Math.min(end, sameValueEnds[i]);
        }
        int group = table.find(!complete || !isMonotonic());
        if (group == GroupTable.ABSENT) {
          if (isFull(runKeyLength)) {
            return false;
          }
          group = insert(rows);
        }
        for (Accumulator accumulator : accumulators) {
          accumulator.add(group, rows, run, row, end);
        }
        row = end;
      }
    }
    return true;
  }

  private boolean isFull(int runKeyLength) {
    if (table.size() < (complete ? Batch.TARGET_ROWS : PARTIAL_GROUPS)
        && table.bytesUsed() < Batch.TARGET_BYTES) {
      return false;
    }
    return !complete || isMonotonic() || !table.continuesLastGroup(runKeyLength);
  }

  private boolean isMonotonic() {
    boolean monotonic = true;
    for (Grouper grouper : perRow) {
      monotonic &= grouper.isMonotonic();
    }
    return monotonic;
  }

  private int insert(Batch rows) {
    for (int i = 0; i < groupers.length; i++) {
      groupers[i].emit(rows, rows.isPerRun(groupers[i].column) ? run : row, output.vector(i));
    }
    int group = table.insert();
    open(group);
    return group;
  }

  private void open(int group) {
    for (Accumulator accumulator : accumulators) {
      accumulator.open(group);
    }
  }

  private Batch emit(int groups) {
    int rows = groups;
    for (Accumulator accumulator : accumulators) {
      for (int group = 0; group < groups; group++) {
        if (accumulator.defersOverflow(group)) {
          // Adding Long.MIN_VALUE twice leaves a wrapped sum unchanged, but always makes Spark
          // overflow.
          addPart(group, rows++, accumulator);
          addPart(group, rows++, accumulator);
        }
      }
    }
    for (int i = 0; i < accumulators.length; i++) {
      Vector results = output.vector(groupers.length + i);
      for (int group = 0; group < rows; group++) {
        accumulators[i].emit(group, results);
      }
    }
    output.startRun();
    output.addRows(rows);
    return output;
  }

  private void addPart(int group, int part, Accumulator overflowed) {
    for (int i = 0; i < groupers.length; i++) {
      output.vector(i).appendFrom(output.vector(i), group);
    }
    open(part);
    overflowed.setSum(part, Long.MIN_VALUE);
  }
}
