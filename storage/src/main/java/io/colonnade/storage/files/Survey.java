package io.colonnade.storage.files;

import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.sstable.Component;
import io.colonnade.storage.sstable.Outline;
import io.colonnade.storage.table.SizeEstimate;
import java.util.List;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * What planning has learnt of a scan's files.
 *
 * @param sample the only files that were opened, or null if every file's outline is known
 */
record Survey(TableSchema schema, @Nullable List<DataFile> sample) {
  boolean isSampled() {
    return sample != null;
  }

  SizeEstimate sizeOf(List<DataFile> files) {
    long partitions = total(files, Outline::partitionEstimate);
    long rows = total(files, outline -> outline.statistics().rows());
    return new SizeEstimate(
        total(files, Outline::dataLength),
        schema.clustering().isEmpty() ? partitions : Math.max(rows, partitions),
        partitions);
  }

  /** Files that were not opened are taken to hold as much for each stored byte as the sample. */
  private long total(List<DataFile> files, ToLongFunction<Outline> measure) {
    if (sample == null) {
      return Math.round(
          files.stream().mapToDouble(f -> f.share() * measure.applyAsLong(f.outline())).sum());
    }
    double measured = sample.stream().mapToDouble(f -> measure.applyAsLong(f.outline())).sum();
    double perByte = measured / sample.stream().mapToDouble(Survey::storedBytes).sum();
    return Math.round(perByte * files.stream().mapToDouble(f -> f.share() * storedBytes(f)).sum());
  }

  static long storedBytes(DataFile file) {
    return Math.max(1, file.components().length(Component.DATA));
  }
}
