package io.colonnade.jobs.load;

import io.colonnade.connector.RowCheck;
import io.colonnade.jobs.ingest.BadLine;
import io.colonnade.jobs.ingest.SplitItems;
import io.colonnade.jobs.ingest.formats.BadLineException;
import io.colonnade.storage.ColonnadeException;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * Converts and checks every record of a split. It yields {@link RowBatch}es, {@link BadLine}s if
 * they are kept, and last of all its {@link Findings}.
 */
final class SplitLoader extends SplitItems {
  static final String KEY = "key";
  static final String PARTITION = "partition";
  static final String POSITION = "position";

  private static final int RECORD_BITS = 40;
  private static final int LAYOUTS_KEPT = 1000;

  private final LoadSplit split;
  private final FieldSource source;
  private final LoadSettings settings;
  private final Findings findings;
  private final ValueParser[] parsers;
  private final RowCheck.Checker checker;
  private final UnsafeProjection projection;
  private final boolean hasStatics;
  private final Map<List<String>, int[]> layouts = new HashMap<>();
  private final RowBatch.Builder batch = new RowBatch.Builder();

  /** Closes the source when it reaches its end. */
  SplitLoader(LoadSplit split, FieldSource source, LoadSettings settings) {
    super(split.range().name());
    this.split = split;
    this.source = source;
    this.settings = settings;
    Target target = settings.target();
    findings = new Findings(split.index());
    parsers =
        target
            .all()
            .mapToObj(column -> new ValueParser(column, settings, split.file(), findings))
            .toArray(ValueParser[]::new);
    checker = target.check().checker(schema(target));
    projection = UnsafeProjection.create(schema(target));
    hasStatics = target.all().anyMatch(target.check()::isStatic);
  }

  /** The table's columns under their {@link #alias}es, two keys, and the place in the input. */
  static StructType schema(Target target) {
    StructType schema = new StructType();
    for (StructField field : target.columns().fields()) {
      schema = schema.add(alias(schema.size()), ValueParser.parsedType(field.dataType()));
    }
    return schema
        .add(KEY, DataTypes.BinaryType)
        .add(PARTITION, DataTypes.BinaryType)
        .add(POSITION, DataTypes.LongType);
  }

  static String alias(int column) {
    return "c" + column;
  }

  @Override
  protected void readRecord() throws IOException {
    boolean givingUp = !settings.keepRejects() && findings.badLines >= BAD_LINES_BEFORE_GIVING_UP;
    if (givingUp || !source.next()) {
      finish();
      return;
    }
    long line = source.lines();
    try {
      FieldSource.Fields fields = source.fields();
      if (fields == null) {
        return;
      }
      // Several tasks may share a Parquet file, and several objects a line of JSON.
      add(fields, split.file().footer() == null ? findings.records : line);
    } catch (BadLineException e) {
      BadLine bad = new BadLine(split.index(), line, String.valueOf(e.getMessage()), source.text());
      if (findings.badLines++ == 0) {
        findings.firstBadLine = bad;
      }
      if (settings.keepRejects()) {
        ready.add(bad);
      }
    }
    findings.records++;
  }

  private void add(FieldSource.Fields fields, long number) {
    @Nullable Object[] given = byColumn(fields);
    @Nullable Object[] values = new Object[parsers.length + 3];
    InternalRow row = new GenericInternalRow(values);
    byte[] key;
    int column = 0;
    try {
      for (; column < parsers.length; column++) {
        values[column] = parsers[column].parse(given[column]);
        checker.add(row, column);
      }
      key = checker.primaryKey();
    } catch (ColonnadeException refused) {
      String reason = String.valueOf(refused.getMessage());
      if (column == parsers.length) {
        throw new BadLineException(reason.replaceFirst("(?s).*: (its key)", "$1"));
      }
      String value =
          given[column] instanceof CsvSource.Trimmed cell
              ? cell.text()
              : String.valueOf(given[column]);
      throw new BadLineException(
          settings.target().names().get(column), value, "cannot be stored: " + reason);
    }
    values[column] = key;
    values[column + 1] = hasStatics ? checker.partitionKey() : null;
    values[column + 2] = (long) split.index() << RECORD_BITS | number;
    for (int i = 0; i < parsers.length; i++) {
      if (values[i] != null) {
        findings.filled.set(i);
      }
    }
    batch.add(projection.apply(row), key);
    if (batch.isFull()) {
      flush();
    }
  }

  private @Nullable Object[] byColumn(FieldSource.Fields fields) {
    Map<Integer, String> fromFolders = split.file().folderValues();
    if (layouts.size() > LAYOUTS_KEPT) {
      layouts.clear();
    }
    int[] columns =
        layouts.computeIfAbsent(
            fields.names(), names -> settings.target().match(names, fromFolders.keySet()));
    @Nullable Object[] given = new Object[parsers.length];
    fromFolders.forEach((column, value) -> given[column] = value);
    for (int i = 0; i < columns.length; i++) {
      if (columns[i] != Target.SKIPPED) {
        given[columns[i]] = fields.values().get(i);
      }
    }
    return given;
  }

  private void flush() {
    ready.add(batch.drain(parsers.length + 3));
  }

  private void finish() throws IOException {
    finished = true;
    flush();
    Arrays.stream(parsers).forEach(ValueParser::finish);
    findings.lines = source.lines();
    findings.repeatedHeaders = source.repeatedHeaders();
    findings.spansLines = source.spansLines();
    ready.add(findings);
    source.close();
  }
}
