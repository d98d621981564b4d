package io.colonnade.storage.backend.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.colonnade.storage.backend.store.log.Commit;
import io.colonnade.storage.backend.store.log.PackedComponents;
import io.colonnade.storage.backend.store.volume.Folder;
import io.colonnade.storage.backend.store.write.FileWriters;
import io.colonnade.storage.model.ddl.CqlParser;
import io.colonnade.storage.model.schema.Slice;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.model.schema.Values;
import io.colonnade.storage.model.vector.Batch;
import io.colonnade.storage.model.vector.BytesVector;
import io.colonnade.storage.model.vector.NumberVector;
import io.colonnade.storage.model.vector.Shape;
import io.colonnade.storage.model.vector.Vector;
import io.colonnade.storage.table.BatchReader;
import io.colonnade.storage.table.CellCopy;
import io.colonnade.storage.table.CellReader;
import io.colonnade.storage.table.CellSink;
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
import io.colonnade.storage.testing.Processes;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.StringJoiner;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;

/** Writes and reads small tables as a job would, with rows as text. */
public final class Tables {
  public static final Configuration CONFIGURATION = new Configuration(false);
  public static final TableSchema READINGS = schema("k int, c int, v text, PRIMARY KEY (k, c)");

  /** A value that makes its SSTable too large for a pack. */
  static final String UNPACKABLE =
      new Random(1)
          .ints(PackedComponents.MAX_BYTES + 9000, '0', 'z')
          .mapToObj(Character::toString)
          .collect(Collectors.joining());

  private Tables() {}

  static TableSchema schema(String cql) {
    return CqlParser.parseTable(cql, "ks", "t");
  }

  public static Folder folder(java.nio.file.Path path) {
    return Folder.of(path.toString(), CONFIGURATION);
  }

  /** The same folder as seen at another time. */
  public static Folder later(Folder folder, Duration offset) {
    Clock clock = Clock.offset(folder.clock(), offset);
    return new Folder(folder.path(), folder.volume(), folder.settings(), clock);
  }

  public static StoreTable open(Folder folder) {
    return StoreTable.open(folder, UnaryOperator.identity());
  }

  /** Integers, longs, strings, serialized values and nulls. */
  public static Values row(Object... values) {
    Values row = new Values();
    for (Object value : values) {
      if (value instanceof Integer number) {
        row.add(ByteBuffer.allocate(4).putInt(number).array());
      } else if (value instanceof Long number) {
        row.add(ByteBuffer.allocate(8).putLong(number).array());
      } else {
        row.add(value instanceof String text ? text.getBytes(UTF_8) : (byte[]) value);
      }
    }
    return row;
  }

  public static WriteRequest request(Table table, boolean overwrite, WriteRequest.Epoch epoch) {
    return new WriteRequest(
        table.schema().columns(), overwrite, false, false, false, 1, epoch, true);
  }

  public static TableWrite startAppend(Table table) {
    return table.write(request(table, false, null));
  }

  public static void append(Table table, Values... rows) {
    finish(startAppend(table), rows);
  }

  public static void overwrite(Table table, Values... rows) {
    finish(table.write(request(table, true, null)), rows);
  }

  /** Runs one task and commits, or aborts as Spark does. */
  public static void finish(TableWrite write, Values... rows) {
    try {
      write.commit(List.of(task(write.start(), 0, rows)));
    } catch (RuntimeException e) {
      write.abort(List.of());
      throw e;
    }
  }

  public static TableWrite.Receipt task(TableWrite.Writers writers, int attempt, Values... rows) {
    try (RowWriter writer = writers.rows(attempt, attempt, new Counters())) {
      for (Values row : rows) {
        writer.write(row, RowWriter.ASSIGN_TIMESTAMP, RowWriter.DEFAULT_TTL);
      }
      return writer.finish();
    }
  }

  /** Writers that spill whenever they hold this much. */
  public static TableWrite.Writers withBuffer(TableWrite.Writers writers, long bytes) {
    FileWriters files = (FileWriters) writers;
    return new FileWriters(
        files.workspace(), files.schema(), files.request(), files.nowSeconds(), bytes);
  }

  /** Copies raw cells, one task a split. */
  public static void copy(Table source, TableWrite write, int splits) {
    new CellCopy(source.pin().planCells(everything(List.of(), splits)), write).run();
  }

  /** Gives one sink the cells of every split. */
  static void drain(ScanPlan<CellReader> plan, CellSink sink) {
    for (Split split : plan.splits()) {
      try (CellReader reader = plan.readers().open(split, new Counters())) {
        reader.drainTo(sink, () -> {});
      }
    }
  }

  public static ScanRequest everything(List<Field> fields, int splits) {
    return new ScanRequest(fields, null, Slice.ALL, Instant.now(), Splitting.into(splits));
  }

  static List<Field> textFields(TableSchema schema) {
    return schema.columns().stream().<Field>map(c -> new Field.Value(c, Shape.TEXT)).toList();
  }

  /** All rows in the order of the ring, their values joined by {@code |}. */
  public static List<String> rows(Table table) {
    return rows(table, everything(textFields(table.schema()), 1));
  }

  public static List<String> rows(Table table, ScanRequest request) {
    List<String> rows = new ArrayList<>();
    forEachRow(table, request, rows::add);
    return rows;
  }

  static void forEachRow(Table table, ScanRequest request, Consumer<String> action) {
    ScanPlan<BatchReader> plan = table.pin().plan(request);
    for (Split split : plan.splits()) {
      try (BatchReader reader = plan.readers().open(split, new Counters())) {
        for (Batch batch = reader.next(); batch != null; batch = reader.next()) {
          for (int run = 0; run < batch.runs(); run++) {
            for (int row = batch.runStart(run); row < batch.runEnd(run); row++) {
              action.accept(text(batch, run, row));
            }
          }
        }
      }
    }
  }

  public static int fileCount(StoreTable table) {
    List<Commit> history = table.history();
    return history.get(history.size() - 1).files();
  }

  /** The data files on disk, whether or not a manifest lists them. */
  public static List<java.nio.file.Path> dataFiles(java.nio.file.Path root) {
    try (Stream<java.nio.file.Path> files = Files.walk(root)) {
      return files
          .filter(file -> file.toString().matches(".*(-Data\\.db|\\.pack)"))
          .sorted()
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The command that runs a main class of these tests in a JVM of its own. */
  public static List<String> java(String heap, Class<?> main, Object... arguments) {
    List<String> command = new ArrayList<>();
    command.addAll(List.of(Processes.jdkTool("java"), "-Xmx" + heap, "-XX:+UseSerialGC"));
    command.addAll(
        List.of("-XX:TieredStopAtLevel=1", "-cp", System.getProperty("java.class.path")));
    command.add(main.getName());
    Stream.of(arguments).map(String::valueOf).forEach(command::add);
    return command;
  }

  private static String text(Batch batch, int run, int row) {
    StringJoiner text = new StringJoiner("|");
    for (int column = 0; column < batch.columns(); column++) {
      int index = batch.isPerRun(column) ? run : row;
      Vector vector = batch.vector(column);
      if (vector.isNull(index)) {
        text.add("null");
      } else if (vector instanceof BytesVector bytes) {
        text.add(new String(bytes.bytes(), bytes.offset(index), bytes.length(index), UTF_8));
      } else {
        text.add(Long.toString(((NumberVector) vector).getLong(index)));
      }
    }
    return text.toString();
  }
}
