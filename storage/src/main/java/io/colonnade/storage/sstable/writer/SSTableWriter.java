package io.colonnade.storage.sstable.writer;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.clearspring.analytics.stream.cardinality.HyperLogLogPlus;
import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.model.ring.KeyCodec;
import io.colonnade.storage.model.ring.Partitioner;
import io.colonnade.storage.model.ring.TokenRange;
import io.colonnade.storage.model.schema.ClusteringOrder;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.Slice;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.model.schema.Values;
import io.colonnade.storage.sstable.ByteOutput;
import io.colonnade.storage.sstable.Component;
import io.colonnade.storage.sstable.FileHeader;
import io.colonnade.storage.sstable.Outline;
import io.colonnade.storage.sstable.PlainRowSink;
import io.colonnade.storage.sstable.SizeProfile;
import io.colonnade.storage.table.Cell;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes one SSTable from partitions in the order of the Murmur3 ring. */
public final class SSTableWriter implements PlainRowSink, Closeable {
  /** The last second at which these formats can let a cell expire, in January 2038. */
  public static final long MAX_EXPIRY = Integer.MAX_VALUE - 1;

  private final FileHeader header;
  private final SSTableFormat format;
  private final Destination destination;
  private final CompressedData data;
  private final IndexWriter index;
  private final BloomFilterWriter filter = new BloomFilterWriter();
  private final StatisticsCollector statistics;
  private final ProfileCollector profile = new ProfileCollector();
  private final PartitionEncoder partition;
  private final ByteOutput key = new ByteOutput();
  private long token = Long.MIN_VALUE;
  private long firstToken;
  private boolean hasPartitionDeletions;
  private long partitionStart;
  private RowEncoder row;

  public SSTableWriter(FileHeader header, SSTableFormat format, Destination destination)
      throws IOException {
    this.header = header;
    this.format = format;
    this.destination = destination;
    data = new CompressedData(destination.create(Component.DATA));
    try {
      index = new IndexWriter(destination.create(Component.INDEX));
    } catch (IOException e) {
      data.close();
      throw e;
    }
    statistics = new StatisticsCollector(new ClusteringOrder(header.schema().clustering()));
    partition = new PartitionEncoder(header, data, statistics, profile);
    row = partition.startStaticRow();
  }

  /** An empty sketch of distinct keys, with the precision that a server can merge with its own. */
  public static HyperLogLogPlus newKeySketch() {
    return new HyperLogLogPlus(13, 25);
  }

  /** Whether a partition with this key may be the next. */
  public boolean accepts(byte[] nextKey, int length) {
    return follows(Partitioner.MURMUR3.token(nextKey, 0, length), nextKey, length);
  }

  public long partitions() {
    return statistics.partitions();
  }

  /** The size of the data so far, before compression. */
  public long dataLength() {
    return data.position();
  }

  /** The narrowest slice that holds every row written. */
  public Slice coveredClustering() {
    return statistics.coveredClustering();
  }

  /** The outline of the file, which must be finished. */
  public Outline outline() {
    return new Outline(
        Partitioner.MURMUR3,
        new TokenRange(firstToken - 1, token),
        dataLength(),
        statistics.summarize(hasPartitionDeletions),
        !header.statics().isEmpty());
  }

  /** The size profile of the file, which must be finished. */
  public SizeProfile profile() {
    return profile.finish(dataLength());
  }

  public HyperLogLogPlus keySketch() {
    return statistics.keys();
  }

  @Override
  public void startPartition(byte[] nextKey, int length, long deletionTimestamp, long deletedAt) {
    if (length == 0 || length > KeyCodec.MAX_BYTES) {
      throw new ColonnadeException(
          "A partition key of %s has %d bytes; it must have 1 to %d"
              .formatted(header.schema().qualifiedName(), length, KeyCodec.MAX_BYTES));
    }
    long nextToken = Partitioner.MURMUR3.token(nextKey, 0, length);
    if (!follows(nextToken, nextKey, length)) {
      throw new IllegalStateException("Token " + nextToken + " does not follow " + token);
    }
    token = nextToken;
    firstToken = partitions() == 0 ? token : firstToken;
    hasPartitionDeletions |= deletionTimestamp != NO_TIMESTAMP;
    profile.startPartition(token);
    key.clear();
    key.put(nextKey, 0, length);
    filter.add(nextKey, length);
    partitionStart = data.position();
    noteDeletion(deletionTimestamp, deletedAt);
    partition.start(key, deletionTimestamp, deletedAt);
  }

  @Override
  public void rangeDeletion(Values prefix, boolean after, long timestamp, long deletedAt) {
    checkLength(prefix);
    noteDeletion(timestamp, deletedAt);
    int side = after ? ClusteringOrder.AFTER : ClusteringOrder.BEFORE;
    partition.rangeDeletion(prefix, side, timestamp, deletedAt);
    compressIfFull();
  }

  @Override
  public void startStaticRow() {
    row = partition.startStaticRow();
  }

  @Override
  public void startRow(
      Values clustering,
      long timestamp,
      int ttl,
      long expiry,
      long deletionTimestamp,
      long deletedAt) {
    checkLength(clustering);
    if (timestamp != NO_TIMESTAMP) {
      checkExpiry(expiry);
      statistics.addMarker(timestamp, ttl, expiry);
    }
    noteDeletion(deletionTimestamp, deletedAt);
    row = header.staticIsTheRow() ? partition.startStaticRow() : partition.startRow(clustering);
    row.start(timestamp, ttl, expiry, deletionTimestamp, deletedAt);
  }

  @Override
  public List<Column> regulars() {
    return header.regulars();
  }

  @Override
  public boolean offerRow(
      byte[] bytes,
      int[] offsets,
      int[] lengths,
      int firstRegular,
      long timestamp,
      int ttl,
      long expiry) {
    checkExpiry(expiry);
    return partition.offerRow(bytes, offsets, lengths, firstRegular, timestamp, ttl, expiry);
  }

  @Override
  public void columnDeletion(Column column, long timestamp, long deletedAt) {
    noteDeletion(timestamp, deletedAt);
    row.columnDeletion(column, timestamp, deletedAt);
  }

  @Override
  public void cell(Column column, Cell cell) {
    checkExpiry(cell.expiry);
    statistics.addCell(cell);
    row.cell(column, cell);
  }

  @Override
  public void endRow() {
    statistics.addRow(row.columnCount());
    partition.endRow();
    compressIfFull();
  }

  @Override
  public void endPartition() {
    try {
      partition.end(index.add(key, partitionStart));
    } catch (IOException e) {
      throw destination.failure(e);
    }
    statistics.addPartition(key, data.position() - partitionStart);
    profile.endPartition(data.position() - partitionStart, data.position());
    compressIfFull();
  }

  /** Completes all components and gives their sizes. There must have been a partition. */
  public Map<Component, Long> finish() throws IOException {
    data.finish();
    index.finish();
    double ratio = (double) data.storedLength() / (double) data.position();
    Map<Component, Long> lengths = new TreeMap<>();
    lengths.put(Component.DATA, data.storedLength());
    lengths.put(Component.INDEX, index.length());
    write(Component.COMPRESSION_INFO, data.compressionInfo(format), lengths);
    write(Component.SUMMARY, index.summary(key), lengths);
    boolean isPrivate = destination.isPrivate();
    write(
        Component.STATISTICS,
        StatisticsWriter.serialize(
            format,
            statistics.keys().getBytes(),
            statistics.serialize(format, ratio, isPrivate),
            header.serialize()),
        lengths);
    if (isPrivate) {
      return lengths;
    }
    write(Component.DIGEST, data.digest(), lengths);
    write(Component.FILTER, filter.serialize(format), lengths);
    String contents =
        Stream.concat(lengths.keySet().stream(), Stream.of(Component.TOC))
            .map(component -> component.suffix() + "\n")
            .collect(Collectors.joining());
    write(Component.TOC, contents.getBytes(UTF_8), lengths);
    return lengths;
  }

  @Override
  public void close() throws IOException {
    try (data) {
      index.close();
    }
  }

  private void write(Component component, byte[] content, Map<Component, Long> lengths)
      throws IOException {
    try (OutputStream stream = destination.create(component)) {
      stream.write(content);
    }
    lengths.put(component, (long) content.length);
  }

  private boolean follows(long nextToken, byte[] nextKey, int length) {
    return nextToken != token
        ? nextToken > token
        : Partitioner.MURMUR3.compareWithinToken(nextKey, length, key.bytes(), key.size()) > 0;
  }

  private void compressIfFull() {
    try {
      data.compressIfFull();
    } catch (IOException e) {
      throw destination.failure(e);
    }
  }

  private void noteDeletion(long timestamp, long deletedAt) {
    if (timestamp != NO_TIMESTAMP) {
      checkExpiry(deletedAt);
      statistics.addDeletion(timestamp, deletedAt);
    }
  }

  private void checkExpiry(long expiry) {
    if (expiry > MAX_EXPIRY && expiry != NEVER) {
      throw refusal(
          "it would expire at %s, and SSTables of format nb and me end at %s. Use a shorter TTL"
              .formatted(Instant.ofEpochSecond(expiry), Instant.ofEpochSecond(MAX_EXPIRY)));
    }
  }

  private void checkLength(Values clustering) {
    int length = clustering.byteSize();
    if (length > KeyCodec.MAX_BYTES) {
      throw refusal(
          "its clustering columns have %d bytes; the limit is %d"
              .formatted(length, KeyCodec.MAX_BYTES));
    }
  }

  private ColonnadeException refusal(String reason) {
    TableSchema schema = header.schema();
    return new ColonnadeException(
        "Cannot write a row of %s where %s: %s"
            .formatted(
                schema.qualifiedName(),
                new KeyCodec(schema).describe(key.bytes(), 0, key.size()),
                reason));
  }
}
