package io.colonnade.storage.backend.snapshot.definition;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.backend.snapshot.folder.TableFolder;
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

/**
 * Reads the rows of a table of {@code system_schema} as text, by the names in its files' headers.
 */
final class SchemaRows {
  /** A row's values that are not null. A map's keys and values alternate. */
  record Row(String source, Map<String, List<String>> values) {
    List<String> list(String column) {
      return values.getOrDefault(column, List.of());
    }

    @Nullable String optional(String column) {
      return list(column).isEmpty() ? null : list(column).get(0);
    }

    String text(String column) {
      String value = optional(column);
      if (value == null) {
        throw new ColonnadeException("%s has a row without its %s".formatted(source, column));
      }
      return value;
    }
  }

  private SchemaRows() {}

  /** The key and those of the columns that the files have, in one keyspace's rows or in all. */
  static List<Row> read(TableFolder folder, @Nullable String keyspace, Set<String> columns) {
    List<Components> files = folder.sstables();
    List<Row> rows = new ArrayList<>();
    if (files.isEmpty()) {
      return rows;
    }
    TableSchema schema =
        HeaderSchema.of(SystemSchemaFiles.KEYSPACE, folder.location().table(), files);
    List<Field> fields =
        schema.columns().stream()
            .filter(column -> column.isPrimaryKey() || columns.contains(column.name()))
            .<Field>map(Field.Value::new)
            .toList();
    List<Values> keys = keyspace == null ? null : List.of(Values.of(keyspace.getBytes(UTF_8)));
    ScanPlan<BatchReader> plan =
        new FileScan(schema, files)
            .plan(new ScanRequest(fields, keys, Slice.ALL, Instant.now(), Splitting.into(1)));
    for (Split split : plan.splits()) {
      try (BatchReader reader = plan.readers().open(split, new Counters())) {
        for (Batch batch = reader.next(); batch != null; batch = reader.next()) {
          addRows(batch, fields, folder.show(""), rows);
        }
      }
    }
    return rows;
  }

  private static void addRows(Batch batch, List<Field> fields, String source, List<Row> rows) {
    for (int run = 0; run < batch.runs(); run++) {
      for (int row = batch.runStart(run); row < batch.runEnd(run); row++) {
        Map<String, List<String>> values = new HashMap<>();
        for (int column = 0; column < fields.size(); column++) {
          Field field = fields.get(column);
          values.put(
              field.name(), texts(field, batch.vector(column), batch.isPerRun(column) ? run : row));
        }
        rows.add(new Row(source, values));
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
