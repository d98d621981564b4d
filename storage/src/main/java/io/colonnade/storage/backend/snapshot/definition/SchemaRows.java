package io.colonnade.storage.backend.snapshot.definition;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.colonnade.storage.backend.snapshot.folder.SoftCache;
import io.colonnade.storage.files.FileScan;
import io.colonnade.storage.model.schema.Slice;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.model.schema.Values;
import io.colonnade.storage.model.vector.Batch;
import io.colonnade.storage.model.vector.BytesVector;
import io.colonnade.storage.model.vector.CollectionVector;
import io.colonnade.storage.model.vector.NumberVector;
import io.colonnade.storage.model.vector.Vector;
import io.colonnade.storage.sstable.Components;
import io.colonnade.storage.table.BatchReader;
import io.colonnade.storage.table.Counters;
import io.colonnade.storage.table.Field;
import io.colonnade.storage.table.ScanPlan;
import io.colonnade.storage.table.ScanRequest;
import io.colonnade.storage.table.Split;
import io.colonnade.storage.table.Splitting;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads the rows of a system table as text. The files' own headers define its columns. */
final class SchemaRows {
  private record Query(List<String> files, @Nullable String partition, Set<String> columns) {}

  private static final SoftCache<Query, List<SystemRow>> ANSWERS = new SoftCache<>();

  private SchemaRows() {}

  /** The key and those of the columns that the files have, in one partition or in all. */
  static List<SystemRow> read(
      List<Components> files, String table, @Nullable String partition, Set<String> columns) {
    Query query = new Query(files.stream().map(Components::identity).toList(), partition, columns);
    return files.isEmpty()
        ? List.of()
        : ANSWERS.get(query, () -> List.copyOf(scan(files, table, partition, columns)));
  }

  private static List<SystemRow> scan(
      List<Components> files, String table, @Nullable String partition, Set<String> columns) {
    List<SystemRow> rows = new ArrayList<>();
    TableSchema schema = HeaderSchema.of("system", table, files);
    List<Field> fields =
        schema.columns().stream()
            .filter(column -> column.isPrimaryKey() || columns.contains(column.name()))
            .<Field>map(Field.Value::new)
            .toList();
    List<Values> keys = partition == null ? null : List.of(Values.of(partition.getBytes(UTF_8)));
    String source = files.get(0).name().replaceFirst("[^/]*$", "");
    ScanPlan<BatchReader> plan =
        new FileScan(schema, files)
            .plan(new ScanRequest(fields, keys, Slice.ALL, Instant.now(), Splitting.into(1)));
    for (Split split : plan.splits()) {
      try (BatchReader reader = plan.readers().open(split, new Counters())) {
        for (Batch batch = reader.next(); batch != null; batch = reader.next()) {
          addRows(batch, fields, source, rows);
        }
      }
    }
    return rows;
  }

  private static void addRows(
      Batch batch, List<Field> fields, String source, List<SystemRow> rows) {
    for (int run = 0; run < batch.runs(); run++) {
      for (int row = batch.runStart(run); row < batch.runEnd(run); row++) {
        Map<String, List<String>> values = new HashMap<>();
        for (int column = 0; column < fields.size(); column++) {
          Field field = fields.get(column);
          values.put(
              field.name(), texts(field, batch.vector(column), batch.isPerRun(column) ? run : row));
        }
        rows.add(new SystemRow(source, values));
      }
    }
  }

  private static List<String> texts(Field field, Vector vector, int index) {
    if (vector.isNull(index)) {
      return List.of();
    }
    if (!(vector instanceof CollectionVector collection)) {
      return List.of(text(vector, index));
    }
    List<Vector> parts =
        field.type().parts().size() == 2
            ? List.of(collection.elements(), collection.mapValues())
            : List.of(collection.elements());
    return IntStream.range(
            collection.offset(index), collection.offset(index) + collection.length(index))
        .boxed()
        .flatMap(element -> parts.stream().map(part -> text(part, element)))
        .toList();
  }

  private static String text(Vector vector, int index) {
    return vector instanceof BytesVector bytes
        ? new String(bytes.bytes(), bytes.offset(index), bytes.length(index), UTF_8)
        : Long.toString(((NumberVector) vector).getLong(index));
  }
}
