package io.colonnade.storage.sstable.writer;

import static io.colonnade.storage.table.CellSink.NEVER;
import static io.colonnade.storage.table.CellSink.NO_TIMESTAMP;
import static io.colonnade.storage.table.CellSink.NO_TTL;
import static org.assertj.core.api.Assertions.assertThat;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.model.ddl.CqlParser;
import io.colonnade.storage.model.schema.BigEndian;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.model.schema.Values;
import io.colonnade.storage.sstable.Component;
import io.colonnade.storage.sstable.FileHeader;
import io.colonnade.storage.table.Cell;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The short cut must leave no trace: every component is as if each cell had been written alone. */
class PlainRowEncoderTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "k int, c bigint, v int, PRIMARY KEY (k, c)",
        "k int, c bigint, PRIMARY KEY (k, c)",
        "k int, c bigint, d text, s int static, a text, b bigint, e blob, PRIMARY KEY (k, c, d)"
      })
  void writesTheSameFiles(String cql) throws IOException {
    TableSchema schema = CqlParser.parseTable(cql, "ks", "t");
    Memory general = new Memory();
    Memory shortCut = new Memory();
    write(schema, general, false);
    assertThat(write(schema, shortCut, true)).as("rows that took it").isGreaterThan(3000);
    for (Component component : general.files.keySet()) {
      assertThat(Arrays.mismatch(shortCut.bytes(component), general.bytes(component)))
          .as(component.suffix())
          .isNegative();
    }
  }

  private static int write(TableSchema schema, Memory memory, boolean offer) throws IOException {
    List<Column> regulars = FileHeader.inCellOrder(schema.columns(), Column.Kind.REGULAR);
    List<Column> columns = Stream.concat(schema.clustering().stream(), regulars.stream()).toList();
    int firstRegular = schema.clustering().size();
    Random random = new Random(1);
    int taken = 0;
    try (SSTableWriter writer =
        new SSTableWriter(
            new FileHeader(schema, schema.columns(), 1000), SSTableFormat.NB, memory)) {
      writer.startPartition(new byte[4], 4, NO_TIMESTAMP, NEVER);
      for (int i = 0, last = 5000; i <= last; i++) {
        Values row = new Values();
        for (Column column : columns) {
          int fixed = column.type().fixedLength();
          row.add(
              new byte
                  [random.nextInt(50) == 0 && row.size() > 0
                      ? 0
                      : fixed < 0 ? random.nextInt(300) : fixed]);
        }
        BigEndian.putLong(row.bytes(), 0, i);
        int[] offsets = IntStream.range(0, row.size()).map(row::offset).toArray();
        int[] lengths = IntStream.range(0, row.size()).map(row::length).toArray();
        Cell cell = new Cell();
        cell.bytes = row.bytes();
        cell.timestamp = random.nextLong() >> random.nextInt(64);
        cell.ttl = random.nextInt(3) * 500;
        cell.expiry = cell.ttl == NO_TTL ? NEVER : 1_800_000_000 + cell.ttl;
        if (offer
            && i < last
            && writer.offerRow(
                cell.bytes,
                offsets,
                lengths,
                firstRegular,
                cell.timestamp,
                cell.ttl,
                cell.expiry)) {
          taken++;
          continue;
        }
        Values clustering = new Values();
        IntStream.range(0, firstRegular).forEach(field -> clustering.add(row.get(field)));
        writer.startRow(clustering, cell.timestamp, cell.ttl, cell.expiry, NO_TIMESTAMP, NEVER);
        for (int field = firstRegular; field < row.size(); field++) {
          cell.valueOffset = offsets[field];
          cell.valueLength = lengths[field];
          writer.cell(columns.get(field), cell);
        }
        writer.endRow();
      }
      writer.endPartition();
      writer.finish();
    }
    return taken;
  }

  private static final class Memory implements Destination {
    @Override
    public boolean isPrivate() {
      return false;
    }

    final Map<Component, ByteArrayOutputStream> files = new HashMap<>();

    byte[] bytes(Component component) {
      return files.get(component).toByteArray();
    }

    @Override
    public OutputStream create(Component component) {
      return files.computeIfAbsent(component, unused -> new ByteArrayOutputStream());
    }

    @Override
    public ColonnadeException failure(IOException cause) {
      return new ColonnadeException("Memory does not fail", cause);
    }
  }
}
