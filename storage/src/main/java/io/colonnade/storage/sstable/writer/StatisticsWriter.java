package io.colonnade.storage.sstable.writer;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.model.ring.Partitioner;
import io.colonnade.storage.model.schema.BigEndian;
import io.colonnade.storage.model.schema.VarInt;
import io.colonnade.storage.sstable.ByteOutput;
import java.util.Arrays;

/**
 * Statistics.db: a count, each part's number and offset, and the parts: validation, key sketch,
 * statistics and header. In {@code nb} a CRC32 follows the count, the offsets and each part.
 */
public final class StatisticsWriter {
  private static final int PARTS = 4;
  private static final int STATISTICS = 2;
  private static final int HEADER = 3;
  private static final int ENTRY_BYTES = 2 * Integer.BYTES;
  private static final int COMMIT_LOG_POSITION_BYTES = 12;

  private StatisticsWriter() {}

  static byte[] serialize(
      SSTableFormat format, byte[] keySketch, byte[] statistics, byte[] header) {
    ByteOutput validation = new ByteOutput();
    validation.putUtf(Partitioner.MURMUR3.className());
    validation.putDouble(BloomFilterWriter.FALSE_POSITIVE_CHANCE);
    ByteOutput sketch = new ByteOutput();
    sketch.putInt(keySketch.length);
    sketch.put(keySketch);
    return join(format, validation.toArray(), sketch.toArray(), statistics, header);
  }

  /**
   * Returns a Statistics.db that moves all of the SSTable's timestamps by {@code shift}. Rows store
   * their timestamps relative to a base in the header, so no other component changes. The SSTable
   * must be one that Colonnade wrote and must hold only inserts, because partition and range
   * deletions also store absolute timestamps outside rows.
   */
  public static byte[] shiftTimestamps(SSTableFormat format, byte[] file, long shift) {
    byte[][] parts = split(format, file);
    if (!Arrays.equals(file, join(format, parts))) {
      throw new ColonnadeException("A Statistics.db was damaged before its commit");
    }
    byte[] statistics = parts[STATISTICS];
    int at = Histogram.sizeAt(statistics, 0);
    at += Histogram.sizeAt(statistics, at) + COMMIT_LOG_POSITION_BYTES;
    for (int bound : new int[] {at, at + Long.BYTES}) {
      BigEndian.putLong(statistics, bound, BigEndian.getLong(statistics, bound) + shift);
    }
    byte[] header = parts[HEADER];
    int baseSize = VarInt.sizeAt(header[0]);
    ByteOutput shifted = new ByteOutput();
    shifted.putVarInt(VarInt.get(header, 0) + shift);
    shifted.put(header, baseSize, header.length - baseSize);
    parts[HEADER] = shifted.toArray();
    return join(format, parts);
  }

  private static byte[] join(SSTableFormat format, byte[]... parts) {
    int checksum = checksumBytes(format);
    ByteOutput contents = new ByteOutput();
    contents.putInt(PARTS);
    int offset = Integer.BYTES + PARTS * ENTRY_BYTES + 2 * checksum;
    for (int part = 0; part < PARTS; part++) {
      contents.putInt(part);
      contents.putInt(offset);
      offset += parts[part].length + checksum;
    }
    ByteOutput out = new ByteOutput();
    out.putInt(PARTS);
    if (checksum > 0) {
      out.putChecksum(0);
      contents.putChecksum(0);
    }
    out.put(contents.bytes(), Integer.BYTES, contents.size() - Integer.BYTES);
    for (byte[] part : parts) {
      out.put(part);
      if (checksum > 0) {
        out.putChecksum(out.size() - part.length);
      }
    }
    return out.toArray();
  }

  private static byte[][] split(SSTableFormat format, byte[] file) {
    int checksum = checksumBytes(format);
    byte[][] parts = new byte[PARTS][];
    int end = file.length;
    for (int part = PARTS - 1; part >= 0; part--) {
      int start = BigEndian.getInt(file, checksum + (part + 1) * ENTRY_BYTES);
      parts[part] = Arrays.copyOfRange(file, start, end - checksum);
      end = start;
    }
    return parts;
  }

  private static int checksumBytes(SSTableFormat format) {
    return format == SSTableFormat.NB ? Integer.BYTES : 0;
  }
}
