package io.colonnade.jobs.ingest;

import io.colonnade.jobs.ingest.formats.InputFiles;
import io.colonnade.jobs.ingest.formats.Records;
import io.colonnade.jobs.ingest.time.DateOrder;
import io.colonnade.jobs.ingest.time.TimeParser;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.apache.hadoop.io.IOUtils;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.storage.StorageLevel;
import org.apache.spark.util.SerializableConfiguration;
import org.apache.spark.util.TaskFailureListener;

/**
 * One pass of the parser over all the files.
 *
 * @param summaries one for each split
 * @param items what {@link SplitParser} yields, kept on the executors' disks
 */
record ParsePass(
    List<InputFile> files,
    List<InputSplit> splits,
    List<SplitSummary> summaries,
    JavaRDD<Serializable> items) {

  static ParsePass run(
      SparkSession spark,
      Broadcast<SerializableConfiguration> conf,
      List<InputFile> files,
      IngestSettings settings) {
    long bytes = files.stream().mapToLong(InputFile::length).sum();
    List<InputSplit> splits = InputSplit.cut(files, InputFiles.splitSize(spark, bytes));
    boolean wide = WideReading.areNeeded(files, settings);
    JavaRDD<Serializable> items =
        JavaSparkContext.fromSparkContext(spark.sparkContext())
            .parallelize(splits, InputFiles.tasks(spark, splits.size(), bytes))
            .flatMap(split -> parse(split, conf.value(), settings, wide))
            .persist(StorageLevel.DISK_ONLY());
    return new ParsePass(
        files, splits, SplitItems.only(SplitSummary.class, items).collect(), items);
  }

  private static Iterator<Serializable> parse(
      InputSplit split, SerializableConfiguration conf, IngestSettings settings, boolean wide) {
    try {
      Records records = split.open(conf.value());
      TaskFailureListener close = (task, failure) -> IOUtils.closeStream(records);
      TaskContext.get().addTaskFailureListener(close);
      return new SplitParser(split, records, settings, wide);
    } catch (IOException e) {
      throw InputFiles.unreadable(split.file().name(), e);
    }
  }

  /** For each file, what its dates show about the order of day and month. */
  List<DateOrder> dateOrders() {
    List<DateOrder> orders = new ArrayList<>(Collections.nCopies(files.size(), DateOrder.UNKNOWN));
    for (InputSplit split : splits) {
      int file = split.fileIndex();
      orders.set(file, orders.get(file).plus(summaries.get(split.index()).dateOrder));
    }
    return orders;
  }

  /**
   * The files with what this pass has learnt: that one cannot be split, or has its days first. If
   * they differ from {@link #files}, the pass must be repeated.
   */
  List<InputFile> corrected() {
    List<InputFile> corrected = new ArrayList<>(files);
    List<DateOrder> orders = dateOrders();
    for (InputSplit split : splits) {
      int index = split.fileIndex();
      InputFile file = corrected.get(index);
      if (summaries.get(split.index()).spansLines && split.range().end() != Long.MAX_VALUE) {
        file = file.unsplit();
      }
      if (orders.get(index).wasMisread()) {
        file = file.withTimeFormat(TimeParser.DAY_FIRST);
      }
      corrected.set(index, file);
    }
    return corrected;
  }

  BadLine.Places places() {
    long[] before = new long[splits.size()];
    for (int i = 1; i < before.length; i++) {
      boolean sameFile = splits.get(i).fileIndex() == splits.get(i - 1).fileIndex();
      before[i] = sameFile ? before[i - 1] + summaries.get(i - 1).lines : 0;
    }
    return new BadLine.Places(
        splits.stream().map(split -> split.file().name()).toArray(String[]::new), before);
  }
}
