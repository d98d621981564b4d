package io.colonnade.storage.changes;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.model.ring.PartitionKey;
import io.colonnade.storage.model.ring.Partitioner;
import io.colonnade.storage.model.schema.ClusteringOrder;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.MalformedValueException;
import io.colonnade.storage.model.schema.Parts;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.model.schema.Values;
import io.colonnade.storage.model.vector.Batch;
import io.colonnade.storage.model.vector.NumberVector;
import io.colonnade.storage.model.vector.UnrepresentableValueException;
import io.colonnade.storage.model.vector.Vector;
import io.colonnade.storage.table.BatchReader;
import io.colonnade.storage.table.Field;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Walks the rows of two sides together, in ring and clustering order, and gives what differs. */
final class ChangeReader implements BatchReader {
  private static final int FIRST_SKIP = 16;

  private final String table;
  private final SideCursor earlier;
  private final SideCursor later;
  private final Partitioner partitioner;
  private final ClusteringOrder order;
  private final Column[] columns;
  private final int firstClustering;
  private final int firstStatic;
  private final int firstRegular;

  private final List<Field> fields;
  private final boolean onlyWrites;

  /** For each field the compared column that it shows, or -1. */
  private final int[] sources;

  private final Batch batch;

  /** Which columns differ between the two current rows. */
  private final boolean[] differs;

  private boolean started;
  private long comparedPartitions;
  private int partitionOrder;
  private boolean staticsDiffer;
  private @Nullable PartitionKey openRun;
  private long bytes;

  /** The table's definition is the later side's, and the fields are those of its changes. */
  ChangeReader(
      TableSchema schema,
      Partitioner partitioner,
      SideCursor earlier,
      SideCursor later,
      List<Field> fields,
      boolean onlyWrites) {
    this.onlyWrites = onlyWrites;
    table = schema.qualifiedName();
    this.earlier = earlier;
    this.later = later;
    this.partitioner = partitioner;
    order = new ClusteringOrder(schema.clustering());
    columns = ComparedColumns.of(schema).toArray(Column[]::new);
    firstClustering = schema.partitionKey().size();
    firstStatic = firstClustering + schema.clustering().size();
    firstRegular = firstStatic + schema.columns(Column.Kind.STATIC).size();
    this.fields = fields;
    List<String> names = Arrays.stream(columns).map(Column::name).toList();
    sources = fields.stream().mapToInt(field -> names.indexOf(field.name())).toArray();
    batch = Field.newBatch(fields);
    differs = new boolean[columns.length];
  }

  @Override
  public @Nullable Batch next() {
    if (!started) {
      started = true;
      earlier.advance();
      later.advance();
    }
    batch.clear();
    openRun = null;
    bytes = 0;
    try {
      while ((earlier.hasRow() || later.hasRow())
          && batch.rows() < Batch.TARGET_ROWS
          && bytes < Batch.TARGET_BYTES) {
        step();
      }
    } catch (MalformedValueException e) {
      throw new ColonnadeException(
          "Cannot compare the rows of %s near %s: %s"
              .formatted(table, (later.hasRow() ? later : earlier).describeKey(), e.getMessage()),
          e);
    }
    return batch.rows() == 0 ? null : batch;
  }

  @Override
  public void close() {
    try (earlier) {
      later.close();
    }
  }

  private void step() {
    int comparison = !later.hasRow() ? -1 : !earlier.hasRow() ? 1 : compareKeys();
    if (comparison < 0) {
      if (onlyWrites) {
        refuseDeletion();
      } else {
        add(earlier, ChangeType.DELETE);
      }
      earlier.advance();
    } else if (comparison > 0) {
      add(later, ChangeType.INSERT);
      later.advance();
    } else {
      if (findDifferences(firstRegular, columns.length) || staticsDiffer) {
        if (!onlyWrites) {
          add(earlier, ChangeType.UPDATE_PREIMAGE);
        }
        add(later, ChangeType.UPDATE_POSTIMAGE);
      } else {
        skipEqualRows();
      }
      earlier.advance();
      later.advance();
    }
  }

  /**
   * A partition's row of only static values gives way to its first real row, and that is no loss.
   */
  private void refuseDeletion() {
    boolean staticOnly = firstRegular > firstStatic && earlier.clustering().isNull(0);
    if (!(staticOnly && later.hasRow() && partitionOrder == 0)) {
      throw new ColonnadeException(
          ("A commit deleted a row of %s where %s, which a stream of rows cannot show. Go on from the"
                  + " same checkpoint with the table's view changes, whose _change_type marks deletions")
              .formatted(table, earlier.describeKey()));
    }
  }

  /**
   * Moves on from two equal rows to the last of the equal rows that follow. The steps grow, so that
   * a difference close ahead wastes little.
   */
  private void skipEqualRows() {
    int step = FIRST_SKIP;
    while (earlier.skipEqualRows(later, step) == step) {
      step *= 2;
    }
  }

  private int compareKeys() {
    // Both counts only grow, so their sum changes whenever either side enters a partition.
    long partitions = earlier.partitions() + later.partitions();
    if (partitions != comparedPartitions) {
      comparedPartitions = partitions;
      partitionOrder = partitioner.compare(earlier.key(), later.key());
      staticsDiffer = partitionOrder == 0 && findDifferences(firstStatic, firstRegular);
    }
    if (partitionOrder != 0) {
      return partitionOrder;
    }
    for (int column = firstClustering; column < firstStatic; column++) {
      if (!earlier.hasSameBytes(column, later)) {
        return order.compareRows(earlier.clustering(), later.clustering());
      }
    }
    return 0;
  }

  private boolean findDifferences(int from, int to) {
    boolean any = false;
    for (int column = from; column < to; column++) {
      differs[column] = !earlier.hasSameValue(column, columns[column].type(), later);
      any |= differs[column];
    }
    return any;
  }

  private void add(SideCursor side, ChangeType type) {
    boolean startsRun = !side.key().equals(openRun);
    if (startsRun) {
      openRun = side.key();
      batch.startRun();
    }
    for (int field = 0; field < sources.length; field++) {
      if (startsRun || !batch.isPerRun(field)) {
        append(field, side, type);
      }
    }
    batch.addRows(1);
  }

  private void append(int field, SideCursor side, ChangeType type) {
    Vector vector = batch.vector(field);
    if (fields.get(field) instanceof Field.Token) {
      ((NumberVector) vector).appendLong(side.key().token());
    } else if (sources[field] >= 0) {
      try {
        bytes += side.appendTo(sources[field], vector);
      } catch (UnrepresentableValueException e) {
        throw e.at(table, fields.get(field).name(), side.describeKey());
      }
    } else if (fields.get(field).name().equals(ChangesTable.CHANGE_TYPE.name())) {
      type.appendTo(vector);
    } else if (type == ChangeType.INSERT || type == ChangeType.DELETE) {
      vector.appendNull();
    } else {
      appendChangedColumns(vector);
    }
  }

  private void appendChangedColumns(Vector vector) {
    Values names = new Values();
    for (int column = firstStatic; column < columns.length; column++) {
      if (differs[column]) {
        names.add(columns[column].name().getBytes(UTF_8));
      }
    }
    Values list = new Values();
    Parts.join(ChangesTable.CHANGED_COLUMNS.type(), names, list);
    vector.append(list.bytes(), 0, list.length(0));
    bytes += list.length(0);
  }
}
