package io.colonnade.jobs.output;

import static org.apache.spark.sql.functions.count;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.max;
import static org.apache.spark.sql.functions.min;
import static org.apache.spark.sql.functions.to_date;

import io.colonnade.jobs.parquet.DayFolders;
import io.colonnade.jobs.table.Catalog;
import io.colonnade.jobs.table.CatalogTable;
import io.colonnade.jobs.table.Sql;
import io.colonnade.storage.ColonnadeException;
import java.io.IOException;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Statistics;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.math.BigInt;

/**
 * Shares an export's rows among tasks and files. Where it can, each task reads a part of the ring
 * and keeps a file open for every day, so that the scan's batches reach the files without a
 * shuffle.
 */
final class ExportRows {
  private static final int MOST_OPEN_FILES = 64;

  /** Each pass reads another range of days from every partition. */
  private static final int MOST_PASSES = 8;

  private static final long FEWEST_ROWS_A_FILE = 50_000;
  private static final long UNCOMPRESSED_BYTES_A_FILE = 1 << 30;

  /** Beyond this, a sort that the scan cannot spare would take most of the time and the memory. */
  private static final long MOST_ROWS_TO_SORT = 1_000_000;

  /** A backup's files may hold each row this often, from two data centres. */
  private static final int USUAL_MOST_REPLICAS = 6;

  /** The number of rows, and the days from their first to their last. */
  private record Extent(long rows, LocalDate first, long days) {}

  private final ExportRequest request;
  private final CatalogTable table;
  private final @Nullable String timeColumn;
  private final Dataset<Row> selected;

  ExportRows(ExportRequest request) {
    this.request = request;
    table = request.table();
    timeColumn = request.timeColumn();
    selected = select(table.read());
  }

  /** The rows that pass the condition, of all days and with all columns. */
  Dataset<Row> selected() {
    return selected;
  }

  private Dataset<Row> select(Dataset<Row> rows) {
    try {
      return request.where() == null ? rows : rows.where(request.where());
    } catch (Exception e) {
      if (e instanceof AnalysisException refused) {
        throw new ColonnadeException(
            "--where does not suit %s: %s".formatted(table, refused.getSimpleMessage().strip()), e);
      }
      throw e;
    }
  }

  /** Writes the requested rows. */
  ParquetFiles write(Path folder) throws IOException {
    Column inDays = between(request.days().from(), request.days().to());
    Dataset<Row> rows = selected.where(inDays);
    // A cluster sets the pace, and measuring would read its rows twice.
    Dataset<Row> direct =
        table.catalog().kind() == Catalog.Kind.CLUSTER ? null : withoutShuffle(rows, inDays);
    return direct == null
        ? ParquetFiles.write(project(shuffle(rows)), dayFolders(true), folder)
        : ParquetFiles.write(direct, dayFolders(false), folder);
  }

  /** Writes rows of an earlier export, with all the columns that they have. */
  ParquetFiles writeEarlier(Dataset<Row> rows, Path folder) throws IOException {
    return ParquetFiles.write(shuffle(rows), dayFolders(true), folder);
  }

  /** Null if a shuffle is better. */
  private @Nullable Dataset<Row> withoutShuffle(Dataset<Row> rows, Column inDays) {
    Extent extent = measure(rows);
    long count = extent.rows();
    long days = extent.days();
    long passes = (days + MOST_OPEN_FILES - 1) / MOST_OPEN_FILES;
    boolean seeksDays =
        table.clustering().stream().limit(1).anyMatch(name -> name.equals(timeColumn));
    if (passes > (seeksDays ? MOST_PASSES : 1)) {
      return null;
    }
    int cores = rows.sparkSession().sparkContext().defaultParallelism();
    long rowsADay = count / days;
    long rowsAFile = Math.max(1, UNCOMPRESSED_BYTES_A_FILE / rows.schema().defaultSize());
    long splits =
        Math.max(Math.min(cores, rowsADay / FEWEST_ROWS_A_FILE), 1 + rowsADay / rowsAFile);
    // Few files mean few tasks, which must not have to search a large table for their rows.
    if (splits < cores
        && scanSize(rows).sizeInBytes().doubleValue()
            > splits * passes * UNCOMPRESSED_BYTES_A_FILE) {
      return null;
    }
    Dataset<Row> split =
        select(rows.sparkSession().read().option("splitCount", splits).table(table.sqlName()))
            .where(inDays);
    boolean sorts = request.sorted() || count <= MOST_ROWS_TO_SORT;
    // One union reads one version of the table. Its ends are open, as that may be a newer version.
    Dataset<Row> union = null;
    LocalDate from = null;
    for (long pass = 1; pass <= passes; pass++) {
      LocalDate to = pass == passes ? null : extent.first().plusDays(days * pass / passes);
      Column range = between(from, to);
      Dataset<Row> part =
          split.where(
              pass == 1 && timeColumn != null ? range.or(Sql.column(timeColumn).isNull()) : range);
      part = project(sorts ? sort(part, table.primaryKey()) : part);
      union = union == null ? part : union.union(part);
      from = to;
    }
    return union;
  }

  /**
   * Counting reads every row, so a whole table that is surely large is taken at its stored size.
   */
  private Extent measure(Dataset<Row> rows) {
    boolean whole = request.where() == null && request.days().isAll();
    Option<BigInt> estimate = whole ? scanSize(rows).rowCount() : Option.empty();
    long stored = estimate.isDefined() ? estimate.get().longValue() : 0;
    boolean counts = stored <= MOST_ROWS_TO_SORT * USUAL_MOST_REPLICAS;
    if (timeColumn == null) {
      return new Extent(counts ? rows.count() : stored, LocalDate.EPOCH, 1);
    }
    Column time = Sql.column(timeColumn);
    Row found =
        rows.agg(counts ? count(lit(1)) : lit(stored), to_date(min(time)), to_date(max(time)))
            .collectAsList()
            .get(0);
    if (found.isNullAt(1)) {
      return new Extent(found.getLong(0), LocalDate.EPOCH, 1);
    }
    LocalDate first = found.getLocalDate(1);
    return new Extent(
        found.getLong(0), first, 1 + ChronoUnit.DAYS.between(first, found.getLocalDate(2)));
  }

  private static Statistics scanSize(Dataset<Row> rows) {
    LogicalPlan plan = rows.queryExecution().optimizedPlan();
    return (plan instanceof Project project ? project.child() : plan).stats();
  }

  private Column between(@Nullable LocalDate from, @Nullable LocalDate to) {
    Column range = lit(true);
    if (timeColumn != null && from != null) {
      range = range.and(Sql.column(timeColumn).geq(from));
    }
    if (timeColumn != null && to != null) {
      range = range.and(Sql.column(timeColumn).lt(to));
    }
    return range;
  }

  private Dataset<Row> shuffle(Dataset<Row> rows) {
    if (timeColumn == null) {
      return sort(rows.hint("rebalance"), table.primaryKey());
    }
    String day = dayLabel();
    return sort(
            Sql.rebalance(rows.withColumn(day, to_date(Sql.column(timeColumn))), day),
            Stream.concat(Stream.of(day), table.primaryKey().stream()).toList())
        .drop(Sql.column(day));
  }

  private static Dataset<Row> sort(Dataset<Row> rows, List<String> columns) {
    return rows.sortWithinPartitions(LostRows.comparable(rows, columns));
  }

  /** The columns of the files, and after them the time if it is needed only for the folders. */
  private Dataset<Row> project(Dataset<Row> rows) {
    return rows.select(
        Stream.concat(request.written().stream(), Stream.ofNullable(timeColumn))
            .distinct()
            .map(Sql::column)
            .toArray(Column[]::new));
  }

  private @Nullable DayFolders dayFolders(boolean grouped) {
    return timeColumn == null
        ? null
        : new DayFolders(
            dayLabel(),
            timeColumn,
            request.zone(),
            request.written().contains(timeColumn),
            grouped);
  }

  /** The name of the day in folder names: "day", unless another column has it. */
  private String dayLabel() {
    String name = "day";
    while (table.columns().stream().anyMatch(name::equalsIgnoreCase)) {
      name = "export_" + name;
    }
    return name;
  }
}
