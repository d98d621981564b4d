package io.colonnade.storage.copy;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.copy.LiveRow.ColumnCell;
import io.colonnade.storage.model.ring.KeyCodec;
import io.colonnade.storage.model.ring.Partitioner;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.model.schema.ValueText;
import io.colonnade.storage.model.schema.Values;
import io.colonnade.storage.table.Cell;
import io.colonnade.storage.table.CellSink;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Gives rows another primary key. A cell that stays one keeps its write time and TTL, and a row
 * lives as long as it would have. Not for use by two threads.
 */
public final class Rekeying {
  private final TableSchema source;
  private final TableSchema target;
  private final KeyCodec sourceCodec;
  private final KeyCodec targetCodec;
  private final List<Column> sourceKey;
  private final List<Column> partitionKey;
  private final List<Column> clustering;
  private final Map<String, Column> columns = new HashMap<>();
  private final Map<String, Integer> cellOrder = new HashMap<>();

  /** The values of the current row's old primary key. */
  private final Values keyValues = new Values();

  /** {@code target} is the result of {@link #writtenTo}. */
  public Rekeying(TableSchema source, TableSchema target) {
    this.source = source;
    this.target = target;
    sourceCodec = new KeyCodec(source);
    targetCodec = new KeyCodec(target);
    sourceKey = source.primaryKey();
    partitionKey = target.partitionKey();
    clustering = target.clustering();
    for (Column column : target.columns().stream().sorted(Column.CELL_ORDER).toList()) {
      columns.put(column.name(), column);
      cellOrder.put(column.name(), cellOrder.size());
    }
  }

  public static boolean isNeeded(TableSchema source, TableSchema target) {
    return !source.partitionKey().equals(target.partitionKey())
        || !source.clustering().equals(target.clustering());
  }

  /**
   * The target's definition with only the columns that a copy writes. Refuses a target that cannot
   * hold every value of the source.
   */
  public static TableSchema writtenTo(TableSchema target, TableSchema source) {
    boolean rekeys = isNeeded(source, target);
    if (source.layout() != target.layout()) {
      throw refusal(source, target, "their storage layouts differ");
    } else if (rekeys && source.layout() != TableSchema.Layout.CQL) {
      throw refusal(source, target, "a compact table cannot be given another primary key");
    }
    for (Column column : source.columns()) {
      Column own = target.column(column.name());
      if (own == null || !(rekeys ? own.type().equals(column.type()) : own.equals(column))) {
        String missing = column.name() + " " + column.type().cql();
        throw refusal(source, target, "it has no column " + missing);
      }
      // Otherwise rows with different values of the column could come to share one cell.
      if (own.kind() == Column.Kind.STATIC
          && (column.kind() != Column.Kind.STATIC
              || !names(target.partitionKey()).containsAll(names(source.partitionKey())))) {
        throw refusal(
            source,
            target,
            "its column %s is static, but the rows of one of its partitions may differ in that"
                .formatted(own.name()));
      }
    }
    for (Column column : target.primaryKey()) {
      if (source.column(column.name()) == null) {
        throw refusal(source, target, "the source lacks its key column " + column.name());
      }
    }
    List<Column> written =
        target.columns().stream().filter(column -> source.column(column.name()) != null).toList();
    return target.withColumns(written, target.layout());
  }

  /** The error for rows that would share their new key with another, of which one is given. */
  public static ColonnadeException collision(
      TableSchema source, TableSchema target, long rows, LiveRow example) {
    return refusal(
        source,
        target,
        String.format(
            Locale.ROOT,
            "%,d %s would be lost, since several have the same new primary key, such as %s. Nothing"
                + " was written; add a column to that key",
            rows,
            rows == 1 ? "row" : "rows",
            ValueText.describe(target.primaryKey(), keyOf(example, target))));
  }

  public LiveRow apply(LiveRow row) {
    sourceCodec.split(row.key().bytes(), 0, row.key().bytes().length, keyValues);
    Values own = row.clustering();
    if (own != null) {
      keyValues.addAll(own);
    }
    List<ColumnCell> all = row.allCells();
    List<ColumnCell> statics = new ArrayList<>();
    List<ColumnCell> cells = new ArrayList<>();
    for (ColumnCell entry : all) {
      Column column = targetOf(entry.column());
      if (!column.isPrimaryKey()) {
        (column.isPerPartition() ? statics : cells).add(new ColumnCell(column, entry.cell()));
      }
    }
    Cell life = life(row);
    for (int i = 0; i < keyValues.size(); i++) {
      Column column = targetOf(sourceKey.get(i));
      if (!column.isPrimaryKey()) {
        cells.add(new ColumnCell(column, formerKey(i, life)));
      }
    }
    cells.sort(Comparator.comparing(entry -> cellOrder.get(entry.column().name())));

    Values key = valuesOf(partitionKey, all);
    Values place = valuesOf(clustering, all);
    requireValues(partitionKey, key);
    // Static values are the only thing that needs no clustering.
    boolean staticOnly = cells.isEmpty() && own == null && !statics.isEmpty() && place.isNull(0);
    if (!staticOnly) {
      requireValues(clustering, place);
    }
    if (!KeyCodec.canExist(key) || place.byteSize() > KeyCodec.MAX_BYTES) {
      throw badRow("a new key that is empty, or longer than 65,535 bytes");
    }
    return new LiveRow(
        Partitioner.MURMUR3.key(targetCodec.join(key)),
        staticOnly ? null : place,
        staticOnly ? null : marker(row, life, cells),
        statics,
        cells);
  }

  /**
   * A marker takes over from the cells that have become keys, if they were keeping the row alive.
   */
  private static @Nullable Cell marker(LiveRow row, Cell life, List<ColumnCell> cells) {
    Cell marker = row.marker();
    boolean staysAlive =
        (marker != null && marker.expiry >= life.expiry)
            || cells.stream().anyMatch(entry -> entry.cell().expiry >= life.expiry);
    return staysAlive ? marker : life;
  }

  /** An empty cell with the row's latest write time, and the TTL of its longest-lived part. */
  private static Cell life(LiveRow row) {
    Cell life = LiveRow.emptyCell(CellSink.NO_TIMESTAMP, CellSink.NO_TTL, 0);
    Cell marker = row.marker();
    if (marker != null) {
      extend(life, marker);
    }
    (row.clustering() == null ? row.statics() : row.cells()).forEach(e -> extend(life, e.cell()));
    return life;
  }

  private static void extend(Cell life, Cell part) {
    life.timestamp = Math.max(life.timestamp, part.timestamp);
    if (part.expiry > life.expiry) {
      life.expiry = part.expiry;
      life.ttl = part.ttl;
    }
  }

  private Cell formerKey(int index, Cell life) {
    Cell cell = life.copy();
    cell.bytes = Objects.requireNonNull(keyValues.get(index));
    cell.valueLength = cell.bytes.length;
    return cell;
  }

  private Values valuesOf(List<Column> key, List<ColumnCell> cells) {
    Values values = new Values();
    key.forEach(column -> addValue(column.name(), cells, values));
    return values;
  }

  private void addValue(String name, List<ColumnCell> cells, Values values) {
    for (int i = 0; i < keyValues.size(); i++) {
      if (sourceKey.get(i).name().equals(name)) {
        values.add(keyValues.bytes(), keyValues.offset(i), keyValues.length(i));
        return;
      }
    }
    for (ColumnCell entry : cells) {
      if (entry.column().name().equals(name)) {
        values.add(entry.cell().bytes, entry.cell().valueOffset, entry.cell().valueLength);
        return;
      }
    }
    values.addNull();
  }

  private void requireValues(List<Column> key, Values values) {
    for (int i = 0; i < key.size(); i++) {
      if (values.isNull(i)) {
        throw badRow("no value for the key column " + key.get(i).name());
      }
    }
  }

  private Column targetOf(Column column) {
    return Objects.requireNonNull(columns.get(column.name()));
  }

  private ColonnadeException badRow(String fault) {
    String row = ValueText.describe(sourceKey.subList(0, keyValues.size()), keyValues);
    return refusal(
        source, target, "the row where %s has %s. Nothing was written".formatted(row, fault));
  }

  private static Values keyOf(LiveRow row, TableSchema schema) {
    Values values = new Values();
    new KeyCodec(schema).split(row.key().bytes(), 0, row.key().bytes().length, values);
    values.addAll(Objects.requireNonNull(row.clustering()));
    return values;
  }

  private static List<String> names(List<Column> columns) {
    return columns.stream().map(Column::name).toList();
  }

  private static ColonnadeException refusal(TableSchema source, TableSchema target, String reason) {
    return new ColonnadeException(
        "Cannot copy %s into %s: %s"
            .formatted(source.qualifiedName(), target.qualifiedName(), reason));
  }
}
