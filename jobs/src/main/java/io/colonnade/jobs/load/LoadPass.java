package io.colonnade.jobs.load;

import io.colonnade.jobs.ingest.BadLine;
import io.colonnade.jobs.ingest.SplitItems;
import io.colonnade.jobs.ingest.formats.FileRange;
import io.colonnade.jobs.ingest.formats.InputFiles;
import io.colonnade.jobs.ingest.time.TimeParser;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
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
 * One pass over all the files.
 *
 * @param findings in the order of the splits; a Parquet file may have several, or none
 * @param items what {@link SplitLoader} yields, kept on the executors' disks
 */
record LoadPass(
    List<LoadFile> files,
    List<LoadSplit> splits,
    List<Findings> findings,
    JavaRDD<Serializable> items) {
  static LoadPass run(
      SparkSession spark, Configuration hadoop, List<LoadFile> files, LoadSettings settings) {
    long bytes = files.stream().mapToLong(LoadFile::length).sum();
    List<LoadSplit> splits = cut(files, InputFiles.splitSize(spark, bytes));
    List<LoadSplit> text = new ArrayList<>();
    Map<String, List<LoadSplit>> parquet = new LinkedHashMap<>();
    for (LoadSplit split : splits) {
      ParquetSource.Footer footer = split.file().footer();
      (footer == null ? text : parquet.computeIfAbsent(footer.schema(), key -> new ArrayList<>()))
          .add(split);
    }
    JavaSparkContext context = JavaSparkContext.fromSparkContext(spark.sparkContext());
    Broadcast<SerializableConfiguration> conf =
        context.broadcast(new SerializableConfiguration(hadoop));
    JavaRDD<Serializable> items =
        context
            .parallelize(text, InputFiles.tasks(spark, text.size(), bytes))
            .flatMap(split -> load(split, conf.value().value(), settings));
    for (List<LoadSplit> alike : parquet.values()) {
      ParquetSource.Footer footer = Objects.requireNonNull(alike.get(0).file().footer());
      items = items.union(ParquetSource.load(spark, footer, alike, settings));
    }
    items.persist(StorageLevel.DISK_ONLY());
    List<Findings> findings = new ArrayList<>(SplitItems.only(Findings.class, items).collect());
    findings.sort(Comparator.comparingInt(found -> found.split));
    return new LoadPass(files, splits, findings, items);
  }

  private static List<LoadSplit> cut(List<LoadFile> files, long size) {
    List<LoadSplit> splits = new ArrayList<>();
    for (int index = 0; index < files.size(); index++) {
      LoadFile file = files.get(index);
      for (FileRange range :
          file.whole().cut(file.length(), file.splittable() ? size : file.length())) {
        splits.add(new LoadSplit(splits.size(), index, file, range));
      }
    }
    return splits;
  }

  private static Iterator<Serializable> load(
      LoadSplit split, Configuration conf, LoadSettings settings) {
    try {
      FieldSource source = split.file().open(split.range(), conf);
      TaskFailureListener close = (task, failure) -> IOUtils.closeStream(source);
      TaskContext.get().addTaskFailureListener(close);
      return new SplitLoader(split, source, settings);
    } catch (IOException e) {
      throw InputFiles.unreadable(split.range().name(), e);
    }
  }

  /** The sum of each file's findings. */
  List<Findings> byFile() {
    Map<Integer, List<Findings>> parts =
        findings.stream()
            .collect(Collectors.groupingBy(found -> splits.get(found.split).fileIndex()));
    return IntStream.range(0, files.size())
        .mapToObj(file -> Findings.sum(parts.getOrDefault(file, List.of()).stream()))
        .toList();
  }

  /**
   * The files with what this pass has learnt: that one cannot be split, or has its days first. If
   * they differ from {@link #files}, the pass must be repeated.
   */
  List<LoadFile> corrected() {
    List<LoadFile> corrected = new ArrayList<>(files);
    List<Findings> byFile = byFile();
    for (Findings found : findings) {
      LoadSplit split = splits.get(found.split);
      LoadFile file = corrected.get(split.fileIndex());
      boolean cutInRecord = found.spansLines && split.range().end() != Long.MAX_VALUE;
      boolean dayFirst = byFile.get(split.fileIndex()).dateOrder.wasMisread();
      corrected.set(
          split.fileIndex(),
          file.with(
              file.splittable() && !cutInRecord,
              dayFirst ? TimeParser.DAY_FIRST : file.timeFormat()));
    }
    return corrected;
  }

  BadLine.Places places() {
    long[] before = new long[splits.size()];
    for (Findings found : findings) {
      if (splits.get(found.split).range().end() != Long.MAX_VALUE) {
        before[found.split + 1] = before[found.split] + found.lines;
      }
    }
    return new BadLine.Places(
        splits.stream().map(split -> split.range().name()).toArray(String[]::new), before);
  }
}
