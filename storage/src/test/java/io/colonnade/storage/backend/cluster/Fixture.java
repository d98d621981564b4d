package io.colonnade.storage.backend.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.datastax.oss.driver.api.core.ProtocolVersion;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.data.ByteUtils;
import com.datastax.oss.driver.api.core.type.codec.registry.CodecRegistry;
import io.colonnade.storage.backend.cluster.session.ClusterSetting;
import io.colonnade.storage.model.schema.Slice;
import io.colonnade.storage.model.schema.Values;
import io.colonnade.storage.model.vector.Batch;
import io.colonnade.storage.model.vector.BytesVector;
import io.colonnade.storage.model.vector.NumberVector;
import io.colonnade.storage.model.vector.Shape;
import io.colonnade.storage.model.vector.Vector;
import io.colonnade.storage.table.BatchReader;
import io.colonnade.storage.table.CellCopy;
import io.colonnade.storage.table.CellReader;
import io.colonnade.storage.table.Counters;
import io.colonnade.storage.table.Field;
import io.colonnade.storage.table.RowWriter;
import io.colonnade.storage.table.ScanPlan;
import io.colonnade.storage.table.ScanRequest;
import io.colonnade.storage.table.Split;
import io.colonnade.storage.table.Splitting;
import io.colonnade.storage.table.Table;
import io.colonnade.storage.table.TableWrite;
import io.colonnade.storage.table.WriteRequest;
import io.colonnade.storage.testing.CassandraNode;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Consumer;

/** A keyspace on a node, seen through the node's own CQL and through the back end. */
public record Fixture(CassandraNode node, String keyspace) {
  public static Fixture shared(String keyspace) {
    CassandraNode.shared().createKeyspace(keyspace);
    return new Fixture(CassandraNode.shared(), keyspace);
  }

  /** Runs statements in which {@code $.} stands for the keyspace. */
  public void cql(String... statements) {
    for (String statement : statements) {
      node.execute(statement.replace("$.", keyspace + "."));
    }
  }

  /** The node's own answer, each row as its values between bars. */
  public List<String> select(String query) {
    List<String> rows = new ArrayList<>();
    for (Row row : node.execute(query.replace("$.", keyspace + "."))) {
      StringJoiner text = new StringJoiner("|");
      for (int i = 0; i < row.size(); i++) {
        text.add(row.isNull(i) ? "null" : String.valueOf(row.getObject(i)));
      }
      rows.add(text.toString());
    }
    return rows;
  }

  /** {@code settings} are pairs of a {@link ClusterSetting} and its value. */
  public Cluster cluster(Object... settings) {
    Map<String, String> all = new HashMap<>(node.settings());
    for (int i = 0; i < settings.length; i += 2) {
      all.put(((ClusterSetting) settings[i]).key(), settings[i + 1].toString());
    }
    return Cluster.connect(all);
  }

  public Table table(String name, Object... settings) {
    return cluster(settings).table(keyspace, name);
  }

  /** Serialized by the driver's codecs. */
  public static Values values(Object... objects) {
    Values values = new Values();
    for (Object object : objects) {
      if (object == null) {
        values.addNull();
      } else {
        ByteBuffer bytes =
            CodecRegistry.DEFAULT.codecFor(object).encode(object, ProtocolVersion.V4);
        values.add(ByteUtils.getArray(bytes));
      }
    }
    return values;
  }

  static List<Field> asText(Table table) {
    return table.schema().columns().stream()
        .<Field>map(column -> new Field.Value(column, Shape.TEXT))
        .toList();
  }

  public static ScanRequest everything(Table table, Splitting splitting) {
    return new ScanRequest(asText(table), null, Slice.ALL, Instant.now(), splitting);
  }

  public static List<String> read(Table table) {
    return read(table.pin().plan(everything(table, Splitting.into(2))), new Counters());
  }

  public static List<String> read(ScanPlan<BatchReader> plan, Counters counters) {
    List<String> rows = new ArrayList<>();
    plan.splits().forEach(split -> read(plan, split, counters, rows::add));
    return rows;
  }

  static void read(
      ScanPlan<BatchReader> plan, Split split, Counters counters, Consumer<String> rows) {
    try (BatchReader reader = plan.readers().open(split, counters)) {
      for (Batch batch = reader.next(); batch != null; batch = reader.next()) {
        for (int run = 0; run < batch.runs(); run++) {
          for (int row = batch.runStart(run); row < batch.runEnd(run); row++) {
            StringJoiner text = new StringJoiner("|");
            for (int column = 0; column < batch.columns(); column++) {
              text.add(text(batch.vector(column), batch.isPerRun(column) ? run : row));
            }
            rows.accept(text.toString());
          }
        }
      }
    }
  }

  public static WriteRequest append(Table table) {
    return WriteRequest.append(table.schema().columns(), false);
  }

  /** One task's write, committed or aborted as a job would be. */
  public static Counters write(Table table, WriteRequest request, Consumer<RowWriter> rows) {
    Counters counters = new Counters();
    TableWrite write = table.write(request);
    TableWrite.Receipt receipt;
    try (RowWriter writer = write.start().rows(0, 0, counters)) {
      rows.accept(writer);
      receipt = writer.finish();
    } catch (RuntimeException e) {
      write.abort(List.of());
      throw e;
    }
    write.commit(List.of(receipt));
    return counters;
  }

  public static void put(RowWriter writer, Object... row) {
    writer.write(values(row), RowWriter.ASSIGN_TIMESTAMP, RowWriter.DEFAULT_TTL);
  }

  static void copy(Table from, Table to) {
    copy(from, to, Instant.now());
  }

  static void copy(Table from, Table to, Instant planned) {
    ScanPlan<CellReader> plan =
        from.pin()
            .planCells(new ScanRequest(List.of(), null, Slice.ALL, planned, Splitting.into(2)));
    new CellCopy(plan, to.write(WriteRequest.append(to.schema().columns(), true))).run();
  }

  private static String text(Vector vector, int index) {
    if (vector.isNull(index)) {
      return "null";
    }
    return vector instanceof BytesVector bytes
        ? new String(bytes.bytes(), bytes.offset(index), bytes.length(index), UTF_8)
        : Long.toString(((NumberVector) vector).getLong(index));
  }
}
