package io.colonnade.storage.backend.snapshot;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.colonnade.storage.backend.snapshot.ownership.Replicas;
import io.colonnade.storage.files.hadoop.FileTree;
import io.colonnade.storage.model.schema.Slice;
import io.colonnade.storage.model.vector.BytesVector;
import io.colonnade.storage.model.vector.NumberVector;
import io.colonnade.storage.model.vector.Vector;
import io.colonnade.storage.table.Field;
import io.colonnade.storage.table.ScanRequest;
import io.colonnade.storage.table.Splitting;
import io.colonnade.storage.table.Table;
import io.colonnade.storage.table.TableSnapshot;
import io.colonnade.storage.testing.TextRows;
import java.util.List;
import org.apache.hadoop.conf.Configuration;

/** Opens and sums up backups in tests. */
final class Backups {
  static final Configuration HADOOP = new Configuration();

  private Backups() {}

  static ReadOnlyBackend open(Object path, String tag) {
    return open(path, tag, Replicas.QUORUM);
  }

  static ReadOnlyBackend open(Object path, String tag, Replicas replicas) {
    return Snapshots.open(
        path.toString(), new FileTree(HADOOP), new SnapshotOptions(tag, null, replicas));
  }

  /** The rows at the backup's own time. A collection or a user type shows only that it is there. */
  static List<List<String>> rows(Table table) {
    TableSnapshot pinned = table.pin();
    List<Field> fields = table.schema().columns().stream().<Field>map(Field.Value::new).toList();
    ScanRequest all =
        new ScanRequest(fields, null, Slice.ALL, pinned.ttlInstant(), Splitting.into(2));
    return TextRows.of(pinned.plan(all), (vector, index, column) -> text(vector, index));
  }

  private static String text(Vector vector, int index) {
    if (vector.isNull(index)) {
      return "";
    } else if (vector instanceof BytesVector bytes) {
      return new String(bytes.bytes(), bytes.offset(index), bytes.length(index), UTF_8);
    }
    return vector instanceof NumberVector number ? Long.toString(number.getLong(index)) : "present";
  }

  /** The number of rows, and the sum of one column's values. */
  static List<Long> countAndSum(Table table, String column) {
    int index = table.schema().columns().indexOf(table.schema().column(column));
    List<List<String>> rows = rows(table);
    long sum =
        rows.stream()
            .map(row -> row.get(index))
            .filter(text -> !text.isEmpty())
            .mapToLong(Long::parseLong)
            .sum();
    return List.of((long) rows.size(), sum);
  }

  /** Those of the heart rates in the sample bucket. */
  static List<Long> rates(ReadOnlyBackend backup) {
    return countAndSum(backup.table("clinic", "heartrate_v2"), "heart_rate");
  }
}
