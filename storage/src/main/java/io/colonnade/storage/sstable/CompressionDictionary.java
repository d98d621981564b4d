package io.colonnade.storage.sstable;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.colonnade.storage.ColonnadeException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * The dictionary in a CompressionInfo.db, which is located when the file is opened and loaded when
 * a chunk needs it. Either server can put one there:
 *
 * <pre>
 * ScyllaDB     in parts, as the raw values of the options .dictionary.00000000, .dictionary.00000001...
 * Cassandra 6  after the chunk offsets: kind byte (0, Zstd), int64 id, int32 length, bytes, CRC32C
 * </pre>
 */
final class CompressionDictionary {
  private static final String OPTION_PREFIX = ".dictionary.";
  private static final int MAX_BYTES = 64 << 20;
  private static final int ZSTD_KIND = 0;

  private record Part(long position, int length) {}

  private final Components files;
  private final List<Part> parts = new ArrayList<>();
  private final Reloadable<byte[]> bytes = new Reloadable<>(this::load);

  /** Set only for Cassandra's form, whose checksum covers the id. */
  private @Nullable Long id;

  private boolean digestChecked;

  CompressionDictionary(Components files) {
    this.files = files;
  }

  /** Reads the compressor's options, and notes where those lie that are parts of a dictionary. */
  void readOptions(ByteInput in) {
    Map<String, Part> found = new TreeMap<>();
    for (int options = in.readInt(); options > 0; options--) {
      String name = new String(in.readBytes(in.readShort()), UTF_8);
      int length = in.readShort();
      if (name.startsWith(OPTION_PREFIX)
          && found.put(name, new Part(in.position(), length)) != null) {
        throw in.damaged("it has a part of its dictionary twice");
      }
      in.skip(length);
    }
    found.forEach(
        (name, part) -> {
          if (!name.matches("\\.dictionary\\.0*" + parts.size())) {
            throw in.damaged("it lacks part " + parts.size() + " of its dictionary");
          }
          parts.add(part);
        });
    requireWithinLimit(in);
  }

  /** Reads the framing of Cassandra's dictionary, which must fill the rest of the file. */
  void readTrailer(ByteInput in) {
    int kind = in.readByte();
    id = in.readLong();
    int length = in.readInt();
    if (kind != ZSTD_KIND || length < 0 || length != in.remaining() - Integer.BYTES) {
      throw in.damaged("what follows its chunk offsets is no Zstd dictionary");
    }
    parts.add(new Part(in.position(), length));
    requireWithinLimit(in);
  }

  /** Empty if there is no dictionary. The caller must not change it. */
  byte[] bytes() {
    return parts.isEmpty() ? new byte[0] : bytes.get();
  }

  void release() {
    bytes.release();
  }

  private long length() {
    return parts.stream().mapToLong(Part::length).sum();
  }

  private void requireWithinLimit(ByteInput in) {
    if (length() > MAX_BYTES) {
      throw in.damaged("its dictionary is larger than " + MAX_BYTES + " bytes");
    }
  }

  /**
   * A chunk's checksum covers only its compressed bytes, so a damaged dictionary would give wrong
   * data unnoticed. Cassandra's has a checksum of its own. ScyllaDB's is covered by a digest of the
   * whole component.
   */
  private byte[] load() {
    if (id == null && !digestChecked) {
      ScyllaDigests.checkCompressionInfo(files);
      digestChecked = true;
    }
    byte[] dictionary = new byte[(int) length()];
    try (FileInput in = new FileInput(files, Component.COMPRESSION_INFO)) {
      in.prefetch(parts.get(0).position(), parts.get(0).position() + dictionary.length);
      int filled = 0;
      for (Part part : parts) {
        in.seek(part.position()).read(dictionary, filled, part.length());
        filled += part.length();
      }
      if (id != null && in.readInt() != checksum(dictionary)) {
        throw new ColonnadeException(
            files.path(Component.COMPRESSION_INFO)
                + " is damaged: the checksum of its dictionary does not match");
      }
    }
    return dictionary;
  }

  /** Cassandra computes it with Guava, which feeds the id in little-endian order. */
  private int checksum(byte[] dictionary) {
    CRC32C crc = new CRC32C();
    crc.update(ZSTD_KIND);
    long littleEndianId = Long.reverseBytes(Objects.requireNonNull(id));
    crc.update(ByteBuffer.allocate(Long.BYTES).putLong(littleEndianId).array());
    crc.update(dictionary);
    return (int) crc.getValue();
  }
}
