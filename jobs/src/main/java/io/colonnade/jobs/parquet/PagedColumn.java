package io.colonnade.jobs.parquet;

import java.io.IOException;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.page.PageWriter;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.jspecify.annotations.Nullable;

/**
 * One of Parquet's columns in one row group. Its pages are of version 1, which every reader takes,
 * and each starts with a row, as the page index requires.
 */
abstract class PagedColumn extends FieldShredder {
  static final int FIRST_BYTES = 256;
  static final int PAGE_BYTES = 1 << 20;
  private static final int PAGE_VALUES = 20_000;

  final ColumnDescriptor column;
  private final PageWriter pages;
  private final RunLengths repetitions = new RunLengths();
  private final RunLengths definitions = new RunLengths();
  private int pageRows;

  /** Those of the current page. */
  Statistics<?> statistics;

  /** The size of the current page's values of variable length, before they are encoded. */
  long pageBytes;

  PagedColumn(ColumnDescriptor column, PageWriter pages) {
    super(column.getMaxDefinitionLevel());
    this.column = column;
    this.pages = pages;
    statistics = Statistics.createStats(column.getPrimitiveType());
  }

  /** Adds values, none of them null, to the page and to its statistics. */
  abstract void add(SpecializedGetters values, int from, int to);

  /** Encodes the page's values, passes them to {@link #writePage}, and starts afresh. */
  abstract void flushValues() throws IOException;

  abstract @Nullable DictionaryPage dictionary();

  abstract long valueBytesHeld();

  @Override
  final void writePresent(SpecializedGetters values, int from, int to, int first, int rest)
      throws IOException {
    addLevels(first, rest, present, to - from);
    add(values, from, to);
  }

  @Override
  final void writeAbsent(int repetition, int definition) throws IOException {
    addLevels(repetition, repetition, definition, 1);
    statistics.incrementNumNulls();
  }

  private void addLevels(int first, int rest, int definition, int count) throws IOException {
    if (first == 0) {
      if (definitions.count() >= PAGE_VALUES || pageBytes >= PAGE_BYTES) {
        flushValues();
      }
      pageRows += rest == 0 ? count : 1;
    }
    repetitions.add(first, 1);
    repetitions.add(rest, count - 1);
    definitions.add(definition, count);
  }

  final void writePage(BytesInput values, Encoding encoding) throws IOException {
    BytesInput page =
        BytesInput.concat(
            levels(repetitions, column.getMaxRepetitionLevel()),
            levels(definitions, present),
            values);
    pages.writePage(
        page, definitions.count(), pageRows, statistics, Encoding.RLE, Encoding.RLE, encoding);
    repetitions.clear();
    definitions.clear();
    pageRows = 0;
    pageBytes = 0;
    statistics = Statistics.createStats(column.getPrimitiveType());
  }

  private static BytesInput levels(RunLengths levels, int highest) throws IOException {
    if (highest == 0) {
      return BytesInput.empty();
    }
    BytesInput encoded = levels.encode(BytesUtils.getWidthFromMaxInt(highest));
    return BytesInput.concat(BytesInput.fromInt(Math.toIntExact(encoded.size())), encoded);
  }

  /** Writes the last page, which is never empty, and the dictionary. */
  final void finish() throws IOException {
    flushValues();
    DictionaryPage dictionary = dictionary();
    if (dictionary != null) {
      pages.writeDictionaryPage(dictionary);
    }
  }

  final long bytesHeld() {
    return pages.getMemSize()
        + repetitions.bytesHeld()
        + definitions.bytesHeld()
        + valueBytesHeld();
  }
}
