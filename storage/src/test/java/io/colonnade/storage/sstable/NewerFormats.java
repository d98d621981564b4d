package io.colonnade.storage.sstable;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.luben.zstd.ZstdCompressCtx;
import com.google.common.hash.Hashing;
import io.colonnade.storage.model.schema.BigEndian;
import io.colonnade.storage.table.Counters;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.zip.CRC32;

/**
 * Neither ScyllaDB nor Cassandra 6 runs in the tests, so files that Cassandra 5 wrote are put into
 * the forms that their sources describe. libzstd compresses the chunks.
 */
final class NewerFormats {
  static final int CHUNK_LENGTH = 4096;

  private static final int PARTS = 4;
  private static final int STATS_PART = 2;

  private NewerFormats() {}

  /**
   * ScyllaDB's {@code mt} with a Zstd dictionary.
   *
   * @param da uncompressed. Each partition must have a deletion, which then has the same size in
   *     both formats, so that the tries still fit
   * @param nb gives the statistics, which {@code me} lays out alike
   */
  static MemoryComponents mt(MemoryComponents da, MemoryComponents nb) {
    byte[] data = da.files().get(Component.DATA).clone();
    try (PartitionIndex index = SSTable.open(da).openIndex(new Counters())) {
      while (index.next()) {
        int at = (int) index.position() + Short.BYTES + index.keyLength();
        ByteBuffer deletion = ByteBuffer.wrap(data, at, 12).slice();
        long timestamp = deletion.getLong(0);
        deletion.putInt(0, deletion.getInt(Long.BYTES)).putLong(Integer.BYTES, timestamp);
      }
    }
    byte[] dictionary = dictionaryOf(data);
    MemoryComponents files =
        renamed(da, "mt-1-big").with(Component.STATISTICS, statisticsWithoutChecksums(da, nb));
    return byScylla(
        files, "ZstdWithDictsCompressor", dictionary, 50, zstd(data, dictionary), data.length);
  }

  /** Cassandra 6's {@code pa} or {@code ea}, from an uncompressed {@code oa} or {@code da}. */
  static MemoryComponents byCassandra6(MemoryComponents plain, String prefix, boolean trained) {
    byte[] data = plain.files().get(Component.DATA);
    byte[] dictionary = trained ? dictionaryOf(data) : new byte[0];
    ByteBuffer info = ByteBuffer.allocate(1 << 20);
    putText(info, "ZstdDictionaryCompressor".getBytes(UTF_8)).putInt(0);
    info.putInt(CHUNK_LENGTH).putInt(Integer.MAX_VALUE);
    byte[] stored = putChunks(info, zstd(data, dictionary), data.length);
    if (trained) {
      long id = 20270102_140000L;
      info.put((byte) 0).putLong(id).putInt(dictionary.length).put(dictionary);
      info.putInt(
          Hashing.crc32c()
              .newHasher()
              .putByte((byte) 0)
              .putLong(id)
              .putBytes(dictionary)
              .hash()
              .asInt());
    }
    return renamed(plain, prefix)
        .with(Component.DATA, stored)
        .with(Component.COMPRESSION_INFO, bytes(info));
  }

  /** Adds Data.db, CompressionInfo.db with the dictionary among its options, and Scylla.db. */
  static MemoryComponents byScylla(
      MemoryComponents files,
      String compressor,
      byte[] dictionary,
      int partLength,
      List<byte[]> chunks,
      int dataLength) {
    ByteBuffer info = ByteBuffer.allocate(1 << 20);
    int parts = (dictionary.length + partLength - 1) / partLength;
    putText(info, compressor.getBytes(UTF_8)).putInt(parts + 1);
    putText(putText(info, "crc_check_chance".getBytes(UTF_8)), "1.0".getBytes(UTF_8));
    // Nothing promises that the parts come in order.
    for (int part = parts - 1; part >= 0; part--) {
      int end = Math.min(dictionary.length, (part + 1) * partLength);
      putText(info, ".dictionary.%08d".formatted(part).getBytes(UTF_8));
      putText(info, Arrays.copyOfRange(dictionary, part * partLength, end));
    }
    byte[] stored = putChunks(info.putInt(CHUNK_LENGTH), chunks, dataLength);
    // Two sections: the features, and the digests of Data.db and CompressionInfo.db.
    ByteBuffer scylla = ByteBuffer.allocate(64).putInt(2).putInt(2).putInt(8).putLong(0x7F);
    scylla.putInt(12).putInt(20).putInt(2);
    scylla.putInt(2).putInt(crc32(stored)).putInt(1).putInt(crc32(bytes(info)));
    return files
        .with(Component.DATA, stored)
        .with(Component.COMPRESSION_INFO, bytes(info))
        .with(Component.SCYLLA, bytes(scylla));
  }

  /** Part of the data itself, so that chunks cannot be decoded without it. */
  private static byte[] dictionaryOf(byte[] data) {
    return Arrays.copyOfRange(data, 100, 260);
  }

  private static List<byte[]> zstd(byte[] data, byte[] dictionary) {
    List<byte[]> chunks = new ArrayList<>();
    try (ZstdCompressCtx zstd = new ZstdCompressCtx()) {
      if (dictionary.length > 0) {
        zstd.loadDict(dictionary);
      }
      for (int at = 0; at < data.length; at += CHUNK_LENGTH) {
        int end = Math.min(data.length, at + CHUNK_LENGTH);
        chunks.add(zstd.compress(Arrays.copyOfRange(data, at, end)));
      }
    }
    return chunks;
  }

  /** Adds the data's length and the chunks' offsets to CompressionInfo.db, and returns Data.db. */
  private static byte[] putChunks(ByteBuffer info, List<byte[]> chunks, int dataLength) {
    ByteBuffer data = ByteBuffer.allocate(2 * dataLength);
    info.putLong(dataLength).putInt(chunks.size());
    for (byte[] chunk : chunks) {
      info.putLong(data.position());
      data.put(chunk).putInt(crc32(chunk));
    }
    return bytes(data);
  }

  private static byte[] statisticsWithoutChecksums(MemoryComponents da, MemoryComponents nb) {
    ByteBuffer out = ByteBuffer.allocate(1 << 20).putInt(PARTS).position(4 + 8 * PARTS);
    for (int part = 0; part < PARTS; part++) {
      byte[] source = (part == STATS_PART ? nb : da).files().get(Component.STATISTICS);
      int start = BigEndian.getInt(source, 12 + 8 * part);
      int end = part + 1 < PARTS ? BigEndian.getInt(source, 20 + 8 * part) : source.length;
      out.putInt(4 + 8 * part, part).putInt(8 + 8 * part, out.position());
      out.put(source, start, end - start - Integer.BYTES);
    }
    return bytes(out);
  }

  static MemoryComponents renamed(MemoryComponents files, String prefix) {
    String name = "/newer/" + prefix + "-Data.db";
    return new MemoryComponents(name, files.files(), name, new AtomicInteger())
        .with(Component.CRC, null)
        .with(Component.DIGEST, null);
  }

  private static ByteBuffer putText(ByteBuffer out, byte[] text) {
    return out.putShort((short) text.length).put(text);
  }

  private static byte[] bytes(ByteBuffer out) {
    byte[] bytes = new byte[out.position()];
    out.get(0, bytes);
    return bytes;
  }

  private static int crc32(byte[] bytes) {
    CRC32 crc = new CRC32();
    crc.update(bytes);
    return (int) crc.getValue();
  }
}
