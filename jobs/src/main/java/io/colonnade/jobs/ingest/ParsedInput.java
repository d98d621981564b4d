package io.colonnade.jobs.ingest;

import io.colonnade.jobs.heartrate.PetIds;
import io.colonnade.jobs.heartrate.Readings;
import io.colonnade.jobs.ingest.formats.BadLineException;
import io.colonnade.jobs.ingest.formats.Measure;
import io.colonnade.jobs.ingest.shuffle.RunMerger;
import io.colonnade.jobs.ingest.shuffle.SortedRun;
import io.colonnade.jobs.ingest.time.DateOrder;
import io.colonnade.jobs.ingest.time.TimeParser;
import io.colonnade.storage.ColonnadeException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.util.CollectionAccumulator;
import org.apache.spark.util.SerializableConfiguration;

/** Files that have been parsed and can be stored. Closing it frees what the executors keep. */
public final class ParsedInput implements AutoCloseable {
  private static final int TYPES_SHOWN = 20;

  private final SparkSession spark;
  private final ParsePass parse;
  private final IngestSettings settings;
  private final JavaRDD<Serializable> items;
  private final long unsettledTimes;
  private final CollectionAccumulator<long[]> duplicatesByTask;

  /**
   * What became of the records. Each one read is stored, or skipped for one reason.
   *
   * @param duplicates readings replaced by a later one of the same pet and millisecond
   * @param captions rows of totals or units
   * @param repeatedTimes readings in a repeated hour that were placed by the order of the lines
   */
  public record Summary(
      long read,
      long emptyRates,
      long duplicates,
      long rejected,
      long otherMeasures,
      long captions,
      long roundedRates,
      long truncatedTimes,
      long repeatedTimes) {
    public long skipped() {
      return emptyRates + duplicates + rejected + otherMeasures + captions;
    }

    public long stored() {
      return read - skipped();
    }
  }

  private ParsedInput(SparkSession spark, ParsePass parse, IngestSettings settings) {
    this.spark = spark;
    this.parse = parse;
    this.settings = settings;
    this.duplicatesByTask = spark.sparkContext().collectionAccumulator();
    if (!settings.keepRejects()) {
      parse.summaries().stream()
          .map(summary -> summary.firstBadLine)
          .filter(Objects::nonNull)
          .findFirst()
          .ifPresent(this::refuse);
    }
    List<DateOrder> orders = parse.dateOrders();
    for (int i = 0; i < orders.size(); i++) {
      orders.get(i).requireSettled(parse.files().get(i).name());
    }
    long others = total(summary -> summary.otherMeasures);
    if (others > 0
        && others + total(summary -> summary.captions) == total(summary -> summary.records)) {
      throw new ColonnadeException(
          "No line is a heart rate; their types are such as %s. If one of them is, name it with --rate-type"
              .formatted(otherTypes().stream().limit(TYPES_SHOWN).toList()));
    }
    if (total(summary -> summary.repeatedTimes) == 0) {
      items = parse.items();
      unsettledTimes = 0;
      return;
    }
    JavaRDD<Serializable> settled =
        SplitItems.only(RepeatedTime.class, parse.items())
            .groupBy(RepeatedTime::hour)
            .values()
            .flatMap(hour -> RepeatedTime.settle(hour).iterator());
    JavaRDD<BadLine> unsettled = SplitItems.only(BadLine.class, settled);
    items = parse.items().union(settled);
    unsettledTimes = unsettled.count();
    if (unsettledTimes > 0 && !settings.keepRejects()) {
      refuse(unsettled.reduce((a, b) -> BadLine.INPUT_ORDER.compare(a, b) <= 0 ? a : b));
    }
  }

  /**
   * Reads files, folders and globs.
   *
   * @throws ColonnadeException at the first bad line, unless those are kept
   */
  public static ParsedInput read(SparkSession spark, List<String> paths, IngestSettings settings) {
    TimeParser.check(settings.timeFormat());
    JavaSparkContext context = JavaSparkContext.fromSparkContext(spark.sparkContext());
    Configuration hadoop = spark.sessionState().newHadoopConf();
    List<InputFile> files = InputFile.find(paths, hadoop, settings);

    Broadcast<SerializableConfiguration> conf =
        context.broadcast(new SerializableConfiguration(hadoop));
    ParsePass parse = ParsePass.run(spark, conf, files, settings);
    for (files = parse.corrected(); !files.equals(parse.files()); files = parse.corrected()) {
      parse.items().unpersist(false);
      parse = ParsePass.run(spark, conf, files, settings);
    }
    try {
      return new ParsedInput(spark, parse, settings);
    } catch (ColonnadeException e) {
      parse.items().unpersist(false);
      throw e;
    }
  }

  private void refuse(BadLine bad) {
    throw parse.places().refusal(bad, extent().pets() > 0);
  }

  /** The columns taken, once for each different choice. */
  public List<String> columns() {
    return parse.files().stream()
        .map(file -> file.format().columns().describe())
        .distinct()
        .toList();
  }

  /** The files' columns that nothing is taken from. */
  public List<String> columnsLeftOut() {
    return parse.files().stream()
        .flatMap(file -> file.format().columns().leftOut().stream())
        .map(BadLineException::shown)
        .distinct()
        .toList();
  }

  /** Some types of the measures that were skipped. */
  public List<String> otherTypes() {
    return parse.summaries().stream()
        .flatMap(summary -> summary.otherTypes.stream())
        .distinct()
        .sorted()
        .toList();
  }

  /** What the good lines span, with those that a later duplicate replaces. */
  public Extent extent() {
    Extent extent = new Extent();
    parse.summaries().forEach(summary -> extent.add(summary.extent));
    return extent;
  }

  /** Whether some time had neither an offset nor a zone beside it. */
  public boolean zoneAssumed() {
    return parse.summaries().stream().anyMatch(summary -> summary.zoneAssumed);
  }

  /** Completes the {@link #summary} without {@link #readings}. */
  public void countDuplicates() {
    packedReadings().count();
  }

  /** One row for each pet and millisecond: the last in the input. A null is an empty cell. */
  public Dataset<Row> readings() {
    if (!WideReading.areNeeded(parse.files(), settings)) {
      // Generated code would only queue each row on its way to the writer.
      spark.conf().set("spark.sql.codegen.wholeStage", false);
      return packedReadings();
    }
    countDuplicates();
    List<Measure> columns = new ArrayList<>(settings.columns().measures());
    DataType rate = settings.keepFractions() ? DataTypes.DoubleType : DataTypes.IntegerType;
    columns.add(0, new Measure(Readings.RATE, rate));
    return WideReading.distinct(spark, SplitItems.only(WideReading.class, items), columns);
  }

  private Dataset<Row> packedReadings() {
    return RunMerger.distinctReadings(
        spark,
        SplitItems.only(SortedRun.class, items),
        parse.summaries().stream().flatMap(summary -> summary.samples.stream()).toList(),
        duplicatesByTask);
  }

  /** The pets whose ids were no UUIDs, if any, with the columns of {@link PetIds}. */
  public Optional<Dataset<Row>> originalIds() {
    JavaRDD<Row> ids =
        SplitItems.only(SortedRun.class, items)
            .flatMap(run -> run.originalIds().iterator())
            .map(id -> RowFactory.create(PetIds.uuid(id), id));
    StructType schema =
        new StructType().add(Readings.PET, "string").add(PetIds.ORIGINAL_ID, "string");
    boolean none = total(summary -> summary.originalIds.size() + summary.repeatedTimes) == 0;
    return none || ids.isEmpty()
        ? Optional.empty()
        : Optional.of(spark.createDataFrame(ids, schema));
  }

  /** Ids of different pets that may be spellings of one, among the first ids of each split. */
  public Optional<List<String>> similarIds() {
    return parse.summaries().stream()
        .flatMap(summary -> summary.originalIds.stream())
        .distinct()
        .sorted()
        .collect(Collectors.groupingBy(PetIds::likeness, TreeMap::new, Collectors.toList()))
        .values()
        .stream()
        .filter(ids -> ids.stream().map(PetIds::uuid).distinct().count() > 1)
        .findFirst()
        .map(ids -> ids.stream().limit(3).map(BadLineException::shown).toList());
  }

  /** The bad lines: file, line, reason and text. */
  public Dataset<Row> rejects() {
    return parse.places().rejects(spark, SplitItems.only(BadLine.class, items));
  }

  /** Duplicates are counted only once {@link #readings} has been consumed. */
  public Summary summary() {
    // A task that ran twice reported twice.
    Map<Long, Long> duplicates = new HashMap<>();
    duplicatesByTask.value().forEach(report -> duplicates.put(report[0], report[1]));
    return new Summary(
        total(summary -> summary.records),
        total(summary -> summary.emptyRates),
        duplicates.values().stream().mapToLong(Long::longValue).sum(),
        total(summary -> summary.badLines) + unsettledTimes,
        total(summary -> summary.otherMeasures),
        total(summary -> summary.captions),
        total(summary -> summary.roundedRates),
        total(summary -> summary.truncatedTimes),
        total(summary -> summary.repeatedTimes) - unsettledTimes);
  }

  private long total(ToLongFunction<SplitSummary> count) {
    return parse.summaries().stream().mapToLong(count).sum();
  }

  @Override
  public void close() {
    parse.items().unpersist(false);
  }
}
