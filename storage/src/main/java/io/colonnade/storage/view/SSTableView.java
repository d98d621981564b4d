package io.colonnade.storage.view;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.files.DataFile;
import io.colonnade.storage.files.FileSnapshot;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.MalformedValueException;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.model.schema.Values;
import io.colonnade.storage.sstable.SSTable;
import io.colonnade.storage.sstable.merge.UnmergedPartitions;
import io.colonnade.storage.table.BatchReader;
import io.colonnade.storage.table.Field;
import io.colonnade.storage.table.ScanPlan;
import io.colonnade.storage.table.ScanRequest;
import io.colonnade.storage.table.Splitting;
import io.colonnade.storage.table.Table;
import io.colonnade.storage.table.TableSnapshot;
import java.io.Serializable;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A view of what a table's SSTables hold, which only a snapshot's or a store's table has. */
abstract class SSTableView extends ReadOnlyView {
  /** Makes, on an executor, what turns a split's partitions into the view's rows. */
  @FunctionalInterface
  interface PartitionRows extends Serializable {
    /** Each call of the result adds a bounded number of rows, and returns false at the end. */
    BooleanSupplier open(
        UnmergedPartitions partitions, Function<SSTable, DataFile> files, RowBatcher rows);
  }

  SSTableView(Table stored, String name, List<Column> columns) {
    super(
        stored, name, new TableSchema(stored.schema().keyspace(), stored.schema().name(), columns));
    // Only a live cluster's rows can change under a scan.
    if (stored.liveId() != null) {
      throw noFiles();
    }
  }

  static void addText(Values row, @Nullable String text) {
    row.add(text == null ? null : text.getBytes(StandardCharsets.UTF_8));
  }

  final FileSnapshot files(TableSnapshot pinned) {
    if (pinned instanceof FileSnapshot files) {
      return files;
    }
    throw noFiles();
  }

  /** Plans the view's rows from whole partitions. Keys are looked up, as for the table itself. */
  final ScanPlan<BatchReader> planFromPartitions(
      TableSnapshot pinned, ScanRequest request, PartitionRows partitionRows) {
    requireTokens(pinned, request);
    TableSchema shown = schema();
    List<Field> fields = List.copyOf(request.fields());
    long now = request.now().getEpochSecond();
    Splitting splitting = request.splitting().withWholePartitions();
    ScanPlan<BatchReader> plan =
        files(pinned)
            .files()
            .plan(
                new ScanRequest(
                    List.of(), request.keys(), request.slices(), request.now(), splitting),
                (source, files, counters) -> {
                  Map<SSTable, DataFile> described = new HashMap<>();
                  for (int i = 0; i < files.size(); i++) {
                    described.put(source.files().get(i), files.get(i));
                  }
                  UnmergedPartitions partitions = new UnmergedPartitions(source, now, counters);
                  RowBatcher rows = new RowBatcher(shown, fields, now);
                  BooleanSupplier step =
                      partitionRows.open(
                          partitions, file -> Objects.requireNonNull(described.get(file)), rows);
                  return rows.reader(() -> namingDamage(step, partitions), partitions::close);
                });
    return new ScanPlan<>(plan.splits(), plan.readers(), plan.guarantees(), resize(plan.size()));
  }

  private static boolean namingDamage(BooleanSupplier step, UnmergedPartitions partitions) {
    try {
      return step.getAsBoolean();
    } catch (MalformedValueException e) {
      throw partitions.damaged(e);
    }
  }

  private ColonnadeException noFiles() {
    return new ColonnadeException(
        "The view %s reads SSTables, and %s is on a live cluster; read a snapshot of it instead"
            .formatted(name, schema().qualifiedName()));
  }
}
