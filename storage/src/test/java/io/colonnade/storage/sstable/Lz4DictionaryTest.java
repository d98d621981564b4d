package io.colonnade.storage.sstable;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.model.schema.BigEndian;
import io.colonnade.storage.table.Counters;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import net.jpountz.lz4.LZ4Factory;
import org.junit.jupiter.api.Test;

/**
 * The resource {@code lz4-dictionary.chunks} is {@link #DATA} as liblz4 1.9.4 compressed it against
 * {@link #DICTIONARY}, with {@code LZ4_loadDict} and {@code LZ4_compress_fast_continue} for every
 * 4,096 bytes. Each chunk follows its size, a big-endian int32.
 */
class Lz4DictionaryTest {
  /** Longer than a match can reach, as ScyllaDB's is. */
  private static final byte[] DICTIONARY = readings(0, 1, 110 << 10).getBytes(US_ASCII);

  /** Starts with the dictionary's end twice, so that a match runs from it into the chunk. */
  private static final byte[] DATA =
      (new String(DICTIONARY, DICTIONARY.length - 40, 40, US_ASCII).repeat(2)
              + readings(3000, 1, 1500)
              + "z".repeat(700)
              + "abc".repeat(200)
              + readings(1000, 13, 7000))
          .getBytes(US_ASCII);

  @Test
  void decodesWhatLiblz4Compressed() throws IOException {
    assertThat(read(files())).isEqualTo(DATA);
    assertThatThrownBy(() -> decode(new byte[1], chunks().get(0), NewerFormats.CHUNK_LENGTH))
        .as("the chunks need the dictionary")
        .isInstanceOf(IOException.class);
  }

  @Test
  void aDictionaryThatIsDamagedOrLacksAPartIsRefused() throws IOException {
    MemoryComponents files = files();
    String info = new String(files.files().get(Component.COMPRESSION_INFO), ISO_8859_1);

    for (List<String> change :
        List.of(
            List.of("pet-3001,", "pet-3oo1,", "checksum does not match"),
            List.of(".00000001", ".00000002", "lacks part 1"),
            List.of(".00000001", ".00000000", "twice"))) {
      byte[] changed = info.replace(change.get(0), change.get(1)).getBytes(ISO_8859_1);
      assertThatThrownBy(() -> read(files.with(Component.COMPRESSION_INFO, changed)))
          .isInstanceOf(ColonnadeException.class)
          .hasMessageContainingAll("CompressionInfo.db", change.get(2));
    }
  }

  @Test
  void decodesBlocksOfEveryShapeThatUseNoDictionary() throws IOException {
    Random random = new Random(4);
    for (int round = 0; round < 2000; round++) {
      byte[] data = new byte[1 + random.nextInt(round % 10 == 0 ? 9000 : 300)];
      for (int at = 0; at < data.length; ) {
        int distance = at == 0 || random.nextBoolean() ? 0 : 1 + random.nextInt(Math.min(at, 40));
        int end = Math.min(data.length, at + 1 + random.nextInt(random.nextInt(9) == 0 ? 600 : 30));
        for (; at < end; at++) {
          data[at] = distance == 0 ? (byte) random.nextInt() : data[at - distance];
        }
      }
      byte[] block = LZ4Factory.fastestInstance().fastCompressor().compress(data);
      byte[] chunk = ByteBuffer.allocate(4 + block.length).putInt(0).put(block).array();
      assertThat(decode(new byte[random.nextInt(20)], chunk, data.length)).isEqualTo(data);
    }
  }

  @Test
  void aMangledChunkEndsInAnErrorOrStaysWithinItsLength() throws IOException {
    Random random = new Random(Long.getLong("colonnade.fuzz.seed", 1));
    Garbage garbage = new Garbage(random);
    List<byte[]> chunks = chunks();
    Compressor.Codec codec = Compressor.LZ4.newCodec(DICTIONARY);
    int errors = 0;
    for (int round = 0; round < Integer.getInteger("colonnade.fuzz.rounds", 20_000); round++) {
      byte[] chunk = garbage.mangle(chunks.get(round % chunks.size()));
      int length = random.nextBoolean() ? NewerFormats.CHUNK_LENGTH : random.nextInt(4096);
      try {
        assertThat(codec.decompress(chunk, 0, chunk.length, new byte[length], 0, length))
            .isBetween(0, length);
      } catch (IOException e) {
        errors++;
      }
    }
    assertThat(errors).isPositive();
  }

  private static byte[] decode(byte[] dictionary, byte[] chunk, int length) throws IOException {
    byte[] data = new byte[length];
    assertThat(
            new Lz4DictionaryCodec(dictionary).decompress(chunk, 0, chunk.length, data, 0, length))
        .isEqualTo(length);
    return data;
  }

  private static byte[] read(Components files) {
    CompressedLayout layout = new CompressedLayout(files);
    byte[] data = new byte[(int) layout.dataLength()];
    try (ChunkReader chunks = new ReadAhead(files, layout, new Counters())) {
      for (int at = 0; at < data.length; ) {
        at += chunks.read(at, data, at);
      }
    }
    return data;
  }

  private static MemoryComponents files() throws IOException {
    MemoryComponents none =
        new MemoryComponents(
            "/me-1-big-Data.db", new EnumMap<>(Component.class), "", new AtomicInteger());
    return NewerFormats.byScylla(
        none, "LZ4WithDictsCompressor", DICTIONARY, 65_534, chunks(), DATA.length);
  }

  private static List<byte[]> chunks() throws IOException {
    List<byte[]> chunks = new ArrayList<>();
    try (InputStream in = Lz4DictionaryTest.class.getResourceAsStream("/lz4-dictionary.chunks")) {
      for (byte[] size = in.readNBytes(4); size.length > 0; size = in.readNBytes(4)) {
        chunks.add(in.readNBytes(BigEndian.getInt(size, 0)));
      }
    }
    return chunks;
  }

  /** Simulated readings as text, cut to a length. */
  private static String readings(int first, int step, int length) {
    StringBuilder text = new StringBuilder();
    for (long i = first; text.length() < length; i += step) {
      text.append("pet-" + i + "," + i * 2654435761L % 1000003 + "," + (50 + i * i % 131) + ";");
    }
    return text.substring(0, length);
  }
}
