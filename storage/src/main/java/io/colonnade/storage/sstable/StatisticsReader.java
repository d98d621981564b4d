package io.colonnade.storage.sstable;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.model.ring.KeyCodec;
import io.colonnade.storage.model.ring.Partitioner;
import io.colonnade.storage.model.schema.BigEndian;
import io.colonnade.storage.model.schema.ClusteringOrder;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.CqlType;
import io.colonnade.storage.model.schema.MarshalNames;
import io.colonnade.storage.model.schema.Position;
import io.colonnade.storage.model.schema.Slice;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.model.schema.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * Statistics.db: an int32 count, (type, offset) pairs and the parts. From {@code na} on, a CRC32
 * follows the count, the pairs and each part.
 */
final class StatisticsReader {
  private static final int MAX_BYTES = 64 << 20;
  private static final int PARTS = 4;
  private static final int VALIDATION = 0;
  private static final int STATS = 2;
  private static final int HEADER = 3;
  private static final int COMMIT_LOG_POSITION_BYTES = 12;
  private static final int UUID_BYTES = 16;

  private final Version version;
  private final String path;
  private final boolean infersFreezing;
  private final Partitioner partitioner;
  private final SerializationHeader header;
  private final Statistics statistics;
  private boolean compressed;

  /** The bounds, in unsigned seconds, of the times at which cells were deleted or expire. */
  private int firstDeletion;

  private int lastDeletion;
  private int maxTtl;
  private @Nullable KeyRange keys;

  StatisticsReader(Components files) {
    version = files.version();
    boolean byScylla = files.has(Component.SCYLLA) || version.hasTrieIndexes();
    infersFreezing = !version.marksFrozenUserTypes() && !byScylla;
    path = files.path(Component.STATISTICS);
    try (FileInput in = new FileInput(files, Component.STATISTICS)) {
      if (in.length() > MAX_BYTES) {
        throw in.damaged("it is larger than " + MAX_BYTES + " bytes");
      }
      in.prefetch(0, in.length());
      int[] offsets = readOffsets(in);
      in.seek(offsets[VALIDATION]);
      partitioner = Partitioner.named(new String(in.readBytes(in.readShort()), UTF_8), path);
      header = readHeader(in.seek(offsets[HEADER]), files.timestampShift());
      if (in.remaining() != checksumBytes()) {
        throw in.damaged("bytes follow the header");
      }
      statistics = readStatistics(in.seek(offsets[STATS])).shifted(files.timestampShift());
    }
  }

  Partitioner partitioner() {
    return partitioner;
  }

  SerializationHeader header() {
    return header;
  }

  Statistics statistics() {
    return statistics;
  }

  boolean saysCompressed() {
    return compressed;
  }

  @Nullable KeyRange keys() {
    return keys;
  }

  private int checksumBytes() {
    return version.hasStatisticsChecksums() ? Integer.BYTES : 0;
  }

  private int[] readOffsets(ByteInput in) {
    CRC32 crc = new CRC32();
    int count = BigEndian.getInt(readChecked(in, Integer.BYTES, crc), 0);
    if (count != PARTS) {
      throw in.damaged("it has " + count + " parts instead of " + PARTS);
    }
    byte[] pairs = readChecked(in, PARTS * Long.BYTES, crc);
    int[] offsets = new int[PARTS];
    for (int part = 0; part < PARTS; part++) {
      offsets[part] = BigEndian.getInt(pairs, part * Long.BYTES + Integer.BYTES);
    }
    for (int part = 0; part < PARTS; part++) {
      if (BigEndian.getInt(pairs, part * Long.BYTES) != part || offsets[part] != in.position()) {
        throw in.damaged("its parts are out of place");
      }
      int end = part + 1 < PARTS ? offsets[part + 1] : (int) in.length();
      readChecked(in, end - offsets[part] - checksumBytes(), new CRC32());
    }
    return offsets;
  }

  private byte[] readChecked(ByteInput in, int length, CRC32 crc) {
    byte[] bytes = in.readBytes(length);
    crc.update(bytes);
    if (version.hasStatisticsChecksums() && in.readInt() != (int) crc.getValue()) {
      throw in.damaged("a checksum does not match");
    }
    return bytes;
  }

  private SerializationHeader readHeader(ByteInput in, long shift) {
    long minTimestamp = in.readVarInt() + SerializationHeader.TIMESTAMP_EPOCH + shift;
    int minDeletion = (int) in.readVarInt() + SerializationHeader.DELETION_TIME_EPOCH;
    int minTtl = (int) in.readVarInt();
    CqlType keyType = readColumn(in, "key", Column.Kind.PARTITION_KEY).type();
    List<Column> clustering = new ArrayList<>();
    for (int i = 1, count = in.readCount(TableSchema.MAX_COLUMNS); i <= count; i++) {
      clustering.add(readColumn(in, "column" + i, Column.Kind.CLUSTERING));
    }
    return new SerializationHeader(
        minTimestamp,
        version.hasUnsignedDeletionTime() ? Integer.toUnsignedLong(minDeletion) : minDeletion,
        minTtl,
        keyType,
        List.copyOf(clustering),
        readNamedColumns(in, Column.Kind.STATIC),
        readNamedColumns(in, Column.Kind.REGULAR));
  }

  private List<Column> readNamedColumns(ByteInput in, Column.Kind kind) {
    Column[] columns = new Column[in.readCount(TableSchema.MAX_COLUMNS)];
    for (int i = 0; i < columns.length; i++) {
      columns[i] = readColumn(in, readText(in), kind);
    }
    // Cassandra 3.0 does not say that a user type is frozen, but lists it among the simple columns.
    for (int i = columns.length - 2; infersFreezing && i >= 0; i--) {
      if (columns[i].type() instanceof CqlType.UserType type
          && Column.CELL_ORDER.compare(columns[i], columns[i + 1]) > 0) {
        columns[i] = new Column(columns[i].name(), type.freeze(), kind);
      }
    }
    return List.of(columns);
  }

  private Column readColumn(ByteInput in, String name, Column.Kind kind) {
    String type = readText(in);
    try {
      return MarshalNames.parseColumn(name, type, kind);
    } catch (ColonnadeException e) {
      throw new ColonnadeException(
          "Cannot read column %s of %s: %s".formatted(name, path, e.getMessage()), e);
    }
  }

  private static String readText(ByteInput in) {
    return new String(in.readBytes(in.readCount(MAX_BYTES)), UTF_8);
  }

  boolean mayExpire(long after, long until) {
    return !version.hasStatisticsChecksums()
        || (maxTtl != 0
            && Integer.toUnsignedLong(firstDeletion) <= until
            && Integer.toUnsignedLong(lastDeletion) > after);
  }

  private Statistics readStatistics(ByteInput in) {
    long partitions = readHistogramTotal(in);
    readHistogramTotal(in); // the histogram of cells per partition
    in.skip(COMMIT_LOG_POSITION_BYTES);
    long minTimestamp = in.readLong();
    long maxTimestamp = in.readLong();
    firstDeletion = in.readInt();
    boolean onlyLive =
        firstDeletion == (version.hasUnsignedDeletionTime() ? -1 : Integer.MAX_VALUE);
    boolean hasDeletions = !onlyLive;
    lastDeletion = in.readInt();
    in.skip(Integer.BYTES); // the least TTL
    maxTtl = in.readInt();
    compressed = Double.longBitsToDouble(in.readLong()) > 0;
    in.skip(Integer.BYTES); // the capacity of the tombstone histogram, whose entries follow
    in.skip(in.readInt() * (version.hasUnsignedDeletionTime() ? 12L : 16L));
    in.skip(Integer.BYTES + Long.BYTES); // level, time of repair
    Slice bounds = version.hasKeyRange() ? readTypedBounds(in) : readPlainBounds(in);
    in.skip(1 + Long.BYTES); // legacy counter shards, cells
    long rows = Math.max(0, in.readLong());
    if (version.hasKeyRange()) {
      skipOrigin(in);
      hasDeletions = in.readByte() != 0;
      keys =
          new KeyRange(
              partitioner.key(in.readBytes(in.readCount(KeyCodec.MAX_BYTES))),
              partitioner.key(in.readBytes(in.readCount(KeyCodec.MAX_BYTES))));
    }
    boolean trusted = version.hasStatisticsChecksums();
    return new Statistics(
        partitions,
        rows,
        minTimestamp,
        maxTimestamp,
        trusted && restricts(bounds) ? bounds : null,
        hasDeletions || !trusted,
        onlyLive && trusted);
  }

  private static long readHistogramTotal(ByteInput in) {
    long total = 0;
    for (int buckets = in.readInt(); buckets > 0; buckets--) {
      in.skip(Long.BYTES);
      total += in.readLong();
    }
    return Math.max(0, total);
  }

  private Slice readTypedBounds(ByteInput in) {
    for (int types = in.readCount(TableSchema.MAX_COLUMNS); types > 0; types--) {
      in.skip(in.readVarInt());
    }
    return new Slice(readTypedBound(in), readTypedBound(in));
  }

  private Position readTypedBound(ByteInput in) {
    Values prefix = new Values();
    int side = Prefixes.read(in, header.clustering(), prefix);
    return new Position(prefix, side == ClusteringOrder.AFTER);
  }

  private Slice readPlainBounds(ByteInput in) {
    return new Slice(
        new Position(readPlainBound(in), false), new Position(readPlainBound(in), true));
  }

  private Values readPlainBound(ByteInput in) {
    Values prefix = new Values();
    for (int count = in.readInt(); count > 0; count--) {
      byte[] value = in.readBytes(in.readShort());
      if (prefix.size() < header.clustering().size()) {
        prefix.add(value);
      }
    }
    return prefix;
  }

  /** A file with no rows has open or inverted bounds. */
  private boolean restricts(Slice bounds) {
    return !Slice.ALL.contains(bounds)
        && new ClusteringOrder(header.clustering()).compare(bounds.start(), bounds.end()) < 0;
  }

  /** Skips the commit log's bound and intervals, the repair, the transient flag and the host. */
  private static void skipOrigin(ByteInput in) {
    in.skip(COMMIT_LOG_POSITION_BYTES);
    in.skip(in.readInt() * 2L * COMMIT_LOG_POSITION_BYTES);
    in.skip(in.readByte() == 0 ? 0 : UUID_BYTES);
    in.skip(1);
    in.skip(in.readByte() == 0 ? 0 : UUID_BYTES);
  }
}
