package io.colonnade.storage.sstable;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.model.ring.PartitionKey;
import io.colonnade.storage.model.ring.Partitioner;
import io.colonnade.storage.model.ring.TokenRange;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.table.Counters;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One SSTable's metadata, and the way to its data and index. Thread-safe; holds no open file. */
public final class SSTable {
  /** An Index.db up to this size is fetched once, not for each plan and task. */
  static final int KEPT_INDEX_BYTES = 64 << 10;

  private static final SSTableCache CACHE = new SSTableCache();
  private static final long SMALL_INDEX_BYTES = 1 << 20;
  private static final int FEW_PARTITIONS = 512;
  private static final int TRIE_PROBES = 64;

  private final Components files;
  private final StatisticsReader metadata;
  private final ChunkLayout layout;
  private @Nullable KeyRange keys;

  private final Reloadable<Summary> summary = new Reloadable<>(() -> Summary.of(this));
  private final Reloadable<Samples> samples = new Reloadable<>(this::takeSamples);
  private final Reloadable<byte[]> wholeIndex = new Reloadable<>(this::readWholeIndex);
  private boolean endChecked;

  SSTable(Components files) {
    this.files = files;
    for (Component required :
        files.version().hasTrieIndexes()
            ? List.of(Component.DATA, Component.PARTITIONS, Component.ROWS)
            : List.of(Component.DATA, Component.INDEX)) {
      if (!files.has(required)) {
        throw ComponentFile.missing(files, required);
      }
    }
    metadata = new StatisticsReader(files);
    if (files.has(Component.COMPRESSION_INFO)) {
      layout = new CompressedLayout(files);
    } else if (metadata.saysCompressed() && !files.has(Component.CRC)) {
      throw ComponentFile.missing(files, Component.COMPRESSION_INFO);
    } else {
      layout = new PlainLayout(files);
    }
  }

  /** Reads Statistics.db and the start of CompressionInfo.db, unless this JVM has them already. */
  public static SSTable open(Components files) {
    return CACHE.open(files);
  }

  /** The full path of Data.db. */
  public String name() {
    return files.name();
  }

  public Version version() {
    return files.version();
  }

  public Partitioner partitioner() {
    return metadata.partitioner();
  }

  /** The header as the file has it. */
  public SerializationHeader header() {
    return metadata.header();
  }

  /**
   * Checks that the file fits a table, and returns the header to decode with. It differs from
   * {@link #header()} where Cassandra 3.0 left out that a user type is frozen.
   */
  public SerializationHeader header(TableSchema schema) {
    return new HeaderCheck(name(), version(), schema).apply(header());
  }

  public Statistics statistics() {
    return metadata.statistics();
  }

  /** Whether a cell or a row marker may expire after one second and by another. */
  public boolean mayExpire(long after, long until) {
    return metadata.mayExpire(after, until);
  }

  /** The length of the data when it is uncompressed. */
  public long dataLength() {
    return layout.dataLength();
  }

  public long partitionEstimate() {
    return Math.max(1, Math.min(statistics().partitions(), dataLength()));
  }

  /** A range that holds the token of every key in the file. */
  public TokenRange tokens() {
    KeyRange keys = keys();
    return new TokenRange(keys.first().token() - 1, keys.last().token());
  }

  /**
   * Whether the key lies between the first and the last. Filter.db has no checksum and is not used.
   */
  public boolean mayContain(PartitionKey key) {
    KeyRange keys = keys();
    return partitioner().compare(keys.first(), key) <= 0
        && partitioner().compare(key, keys.last()) <= 0;
  }

  /** Tokens with their positions in the uncompressed data. A small file gives every partition's. */
  public Samples samples() {
    return samples.get();
  }

  public ChunkReader openData(Counters counters) {
    if (layout instanceof PlainLayout) {
      checkEnd();
    }
    return openChunks(counters);
  }

  public PartitionIndex openIndex(Counters counters) {
    return version().hasTrieIndexes()
        ? new TrieIndex(this, counters)
        : new BigIndex(this, summary.get(), counters);
  }

  /** The error for data that makes no sense at an uncompressed position. */
  public ColonnadeException corrupt(long position, String what) {
    return new ColonnadeException(
        "%s, or its index or Statistics.db, is damaged at data position %d: %s"
            .formatted(name(), position, what));
  }

  public Components files() {
    return files;
  }

  ChunkReader openChunks(Counters counters) {
    return new ReadAhead(files, layout, counters);
  }

  byte[] wholeIndex() {
    return wholeIndex.get();
  }

  /**
   * Frees what can be loaded again, because a plan keeps this object for every file of its table.
   */
  void release() {
    summary.release();
    samples.release();
    wholeIndex.release();
    layout.release();
  }

  /** Roughly how many bytes this object holds once everything is loaded. */
  long maxMemory() {
    long perSample = 64;
    long columns =
        (long) header().clustering().size()
            + header().statics().size()
            + header().regulars().size();
    return 2048
        + 256 * columns
        + Math.min(KEPT_INDEX_BYTES, files.length(Component.INDEX))
        + Math.max(files.length(Component.COMPRESSION_INFO), files.length(Component.CRC))
        + (partitionEstimate() / 128 + 1) * perSample
        + (hasSmallIndex() ? partitionEstimate() : TRIE_PROBES) * perSample / 2;
  }

  private synchronized KeyRange keys() {
    if (keys == null) {
      KeyRange stored = metadata.keys();
      keys = stored != null ? stored : keysFromIndex();
    }
    return keys;
  }

  private KeyRange keysFromIndex() {
    if (!version().hasTrieIndexes()) {
      return summary.get().range();
    }
    try (TrieIndex index = new TrieIndex(this, new Counters())) {
      return index.keyRange();
    }
  }

  private byte[] readWholeIndex() {
    try (FileInput in = new FileInput(files, Component.INDEX)) {
      in.prefetch(0, in.length());
      return in.readBytes((int) in.length());
    }
  }

  /** Uncompressed data declares no length, so a file cut between partitions would look whole. */
  private synchronized void checkEnd() {
    if (!endChecked) {
      try (PartitionIndex index = openIndex(new Counters())) {
        index.seek(keys().last());
        if (!index.next() || index.next()) {
          throw corrupt(dataLength(), "it does not end with its last key");
        }
      }
      endChecked = true;
    }
  }

  private boolean hasSmallIndex() {
    return partitionEstimate() <= FEW_PARTITIONS
        || (files.has(Component.INDEX) && files.length(Component.INDEX) <= SMALL_INDEX_BYTES);
  }

  private Samples takeSamples() {
    if (hasSmallIndex()) {
      try (PartitionIndex index = openIndex(new Counters())) {
        return Samples.ofEveryPartition(index);
      }
    }
    if (version().hasTrieIndexes()) {
      try (TrieIndex index = new TrieIndex(this, new Counters())) {
        return index.probe(tokens(), TRIE_PROBES);
      }
    }
    // Row indexes grow with their partitions, so index positions scale roughly to data positions.
    double scale = (double) dataLength() / files.length(Component.INDEX);
    Summary sampled = summary.get();
    Samples scaled = new Samples();
    for (int i = 0; i < sampled.size(); i++) {
      scaled.add(sampled.token(i), (long) (sampled.position(i) * scale));
    }
    return scaled;
  }
}
