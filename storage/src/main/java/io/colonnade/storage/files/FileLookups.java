package io.colonnade.storage.files;

import io.colonnade.storage.model.ring.KeyCodec;
import io.colonnade.storage.model.ring.PartitionKey;
import io.colonnade.storage.model.ring.Partitioner;
import io.colonnade.storage.model.schema.Slice;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.model.vector.Batch;
import io.colonnade.storage.sstable.merge.MergeSource;
import io.colonnade.storage.sstable.merge.MergingBatchReader;
import io.colonnade.storage.table.BatchReader;
import io.colonnade.storage.table.Counters;
import io.colonnade.storage.table.Field;
import io.colonnade.storage.table.KeySplit;
import io.colonnade.storage.table.ScanPlan;
import io.colonnade.storage.table.ScanRequest;
import io.colonnade.storage.table.Split;
import io.colonnade.storage.table.Splitting;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Looks up keys that a task finds. The whole table is planned as for a scan, and the task opens the
 * files of those splits that have one of its keys.
 *
 * @param ranges the scan's splits, which share no partition
 */
record FileLookups(
    TableSchema schema,
    Partitioner partitioner,
    List<Split> ranges,
    ScanPlan.Readers<MergeSource> sources,
    List<Field> fields,
    long now,
    ScanRequest.Ends ends)
    implements ScanPlan.Readers<BatchReader> {
  static FileLookups of(FileScan scan, ScanRequest request) {
    if (request.fields().contains(new Field.Token())) {
      scan.partitioner().requireShownTokens(scan.schema().qualifiedName());
    }
    Splitting coarse = Splitting.bySize(1).withWholePartitions();
    ScanPlan<MergeSource> whole =
        scan.plan(
            new ScanRequest(request.fields(), null, request.slices(), request.now(), coarse),
            (source, files, counters) -> source);
    return new FileLookups(
        scan.schema(),
        scan.partitioner(),
        whole.splits(),
        whole.readers(),
        List.copyOf(request.fields()),
        request.now().getEpochSecond(),
        request.ends());
  }

  @Override
  public BatchReader open(Split split, Counters counters) {
    return new Reader((KeySplit) split, counters);
  }

  private final class Reader implements BatchReader {
    private final Map<ByteBuffer, List<Slice>> slices = new HashMap<>();
    private final NavigableMap<Long, List<PartitionKey>> byToken = new TreeMap<>();
    private final Iterator<Split> pending = ranges.iterator();
    private final Counters counters;
    private @Nullable BatchReader current;

    Reader(KeySplit split, Counters counters) {
      this.counters = counters;
      KeyCodec codec = new KeyCodec(schema);
      split
          .slices()
          .forEach(
              (values, own) -> {
                PartitionKey key = partitioner.key(codec.join(values));
                slices.put(ByteBuffer.wrap(key.bytes()), own);
                byToken.computeIfAbsent(key.token(), any -> new ArrayList<>(1)).add(key);
              });
    }

    @Override
    public @Nullable Batch next() {
      while (true) {
        Batch batch = current == null ? null : current.next();
        if (batch != null || !pending.hasNext()) {
          return batch;
        }
        close();
        current = open((FileSplit) pending.next());
      }
    }

    @Override
    public void close() {
      if (current != null) {
        current.close();
        current = null;
      }
    }

    private @Nullable BatchReader open(FileSplit range) {
      List<PartitionKey> keys =
          byToken.subMap(range.range().start(), false, range.range().end(), true).values().stream()
              .flatMap(List::stream)
              .sorted(partitioner)
              .toList();
      if (keys.isEmpty()) {
        return null;
      }
      MergeSource source =
          sources.open(
              new FileSplit(range.files(), range.range(), keys, range.slices(), 0), counters);
      MergingBatchReader reader =
          new MergingBatchReader(source, fields, now, ends, ScanRequest.UNLIMITED, counters);
      if (!keys.stream()
          .allMatch(key -> range.slices().equals(slices.get(ByteBuffer.wrap(key.bytes()))))) {
        reader.useSlicesOf(slices::get);
      }
      return reader;
    }
  }
}
