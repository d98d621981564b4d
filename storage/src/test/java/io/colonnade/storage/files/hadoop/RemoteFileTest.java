package io.colonnade.storage.files.hadoop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.EOFException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class RemoteFileTest {
  private final Random random = new Random(1);
  private final byte[] content = new byte[12_345_678];
  private Path file;

  @BeforeEach
  void writeFile(@TempDir Path folder) throws IOException {
    random.nextBytes(content);
    file = Files.write(folder.resolve("file"), content);
  }

  @Test
  void readsOfEverySizeAndOrderGiveTheFilesBytes() throws IOException {
    try (RemoteFile remote = open(content.length)) {
      int position = 0;
      for (int i = 0; i < 2000; i++) {
        int step = random.nextInt(1 << random.nextInt(22));
        position = Math.floorMod(position + (i % 20 == 0 ? -step : step / 8), content.length);
        int count = Math.min(content.length - position, random.nextInt(1 << random.nextInt(22)));
        byte[] read = new byte[3 + count];

        remote.readFully(position, read, 3, count);

        assertThat(Arrays.mismatch(read, 3, 3 + count, content, position, position + count))
            .as("%d bytes at %d", count, position)
            .isEqualTo(-1);
        position += count;
      }
    }
  }

  @Test
  void aFileThatHasShrunkSinceItWasListedFailsEveryTime() throws IOException {
    try (RemoteFile remote = open(content.length + 100)) {
      for (int attempt = 0; attempt < 2; attempt++) {
        assertThatThrownBy(() -> remote.readFully(content.length - 1, new byte[2], 0, 2))
            .isInstanceOf(EOFException.class);
      }
    }
  }

  private RemoteFile open(long length) throws IOException {
    return RemoteFile.open(
        new org.apache.hadoop.fs.Path(file.toUri()), length, new Configuration());
  }
}
