package io.colonnade.storage.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.datastax.oss.driver.api.core.cql.ResultSet;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.data.UdtValue;
import io.colonnade.storage.model.schema.Slice;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.model.schema.Values;
import io.colonnade.storage.model.vector.Batch;
import io.colonnade.storage.model.vector.BytesVector;
import io.colonnade.storage.model.vector.CollectionVector;
import io.colonnade.storage.model.vector.NumberVector;
import io.colonnade.storage.model.vector.StructVector;
import io.colonnade.storage.model.vector.Vector;
import io.colonnade.storage.table.BatchReader;
import io.colonnade.storage.table.Counters;
import io.colonnade.storage.table.Field;
import io.colonnade.storage.table.ScanPlan;
import io.colonnade.storage.table.ScanRequest;
import io.colonnade.storage.table.Split;
import io.colonnade.storage.table.Splitting;
import io.colonnade.storage.table.Table;
import io.colonnade.storage.table.TableSnapshot;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Rows of integers, text, blobs, maps and structs of those, as text that is alike from any source.
 */
public final class TextRows {
  private TextRows() {}

  public static List<List<String>> of(ResultSet result) {
    List<List<String>> rows = new ArrayList<>();
    for (Row row : result) {
      rows.add(IntStream.range(0, row.size()).mapToObj(i -> text(row.getObject(i))).toList());
    }
    return rows;
  }

  /** Every row, with all columns in the table's order. */
  public static List<List<String>> of(Table table) {
    return of(table.pin());
  }

  public static List<List<String>> of(TableSnapshot pinned) {
    return of(pinned.plan(request(pinned.schema(), null, Slice.ALL, 2)));
  }

  public static List<List<String>> of(ScanPlan<BatchReader> plan) {
    return of(plan, (vector, index, column) -> text(vector, index));
  }

  /** Turns an entry of a column's vector into text. */
  public interface Format {
    String text(Vector vector, int index, int column);
  }

  public static List<List<String>> of(ScanPlan<BatchReader> plan, Format format) {
    List<List<String>> rows = new ArrayList<>();
    for (Split split : plan.splits()) {
      try (BatchReader reader = plan.readers().open(split, new Counters())) {
        for (Batch batch = reader.next(); batch != null; batch = reader.next()) {
          addRows(batch, format, rows);
        }
      }
    }
    return rows;
  }

  public static ScanRequest request(
      TableSchema schema, @Nullable List<Values> keys, List<Slice> slices, int splits) {
    List<Field> fields = schema.columns().stream().<Field>map(Field.Value::new).toList();
    return new ScanRequest(fields, keys, slices, Instant.now(), Splitting.into(splits));
  }

  private static void addRows(Batch batch, Format format, List<List<String>> rows) {
    for (int run = 0; run < batch.runs(); run++) {
      for (int row = batch.runStart(run); row < batch.runEnd(run); row++) {
        List<String> values = new ArrayList<>();
        for (int column = 0; column < batch.columns(); column++) {
          values.add(format.text(batch.vector(column), batch.isPerRun(column) ? run : row, column));
        }
        rows.add(values);
      }
    }
  }

  private static String text(Vector vector, int index) {
    if (vector.isNull(index)) {
      return "null";
    } else if (vector instanceof BytesVector bytes) {
      return new String(bytes.bytes(), bytes.offset(index), bytes.length(index), UTF_8);
    } else if (vector instanceof StructVector struct) {
      return IntStream.range(0, struct.childCount())
          .mapToObj(i -> text(struct.child(i), index))
          .toList()
          .toString();
    }
    if (vector instanceof CollectionVector map) {
      return IntStream.range(map.offset(index), map.offset(index) + map.length(index))
          .mapToObj(i -> text(map.elements(), i) + "=" + text(map.mapValues(), i))
          .toList()
          .toString();
    }
    return Long.toString(((NumberVector) vector).getLong(index));
  }

  private static String text(Object value) {
    if (value instanceof UdtValue struct) {
      return IntStream.range(0, struct.size())
          .mapToObj(i -> text(struct.getObject(i)))
          .toList()
          .toString();
    }
    if (value instanceof Map<?, ?> map) {
      return map.isEmpty() ? "null" : map.entrySet().toString();
    }
    return value instanceof ByteBuffer bytes
        ? UTF_8.decode(bytes).toString()
        : String.valueOf(value);
  }
}
