package io.colonnade.storage.sstable;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.table.Counters;
import java.util.OptionalInt;

/**
 * The CRC32s of other components that recent releases of ScyllaDB record in Scylla.db. That file is
 * a count of sections, each with a tag and a size. The digests' section is a count of pairs, each a
 * component's number and its CRC32. All of these are int32.
 */
final class ScyllaDigests {
  private static final int DIGESTS_TAG = 12;
  private static final int COMPRESSION_INFO_NUMBER = 1;

  private ScyllaDigests() {}

  /** Does nothing if no digest was recorded. */
  static void checkCompressionInfo(Components files) {
    OptionalInt recorded = files.has(Component.SCYLLA) ? read(files) : OptionalInt.empty();
    if (recorded.isEmpty()) {
      return;
    }
    try (ComponentFile file =
        new ComponentFile(files, Component.COMPRESSION_INFO, new Counters())) {
      if ((int) file.crc32() != recorded.getAsInt()) {
        throw new ColonnadeException(
            "%s or its Scylla.db is damaged: the checksum does not match"
                .formatted(files.path(Component.COMPRESSION_INFO)));
      }
    }
  }

  private static OptionalInt read(Components files) {
    try (FileInput in = new FileInput(files, Component.SCYLLA)) {
      for (int sections = in.readInt(); sections > 0; sections--) {
        int tag = in.readInt();
        int size = in.readInt();
        if (tag != DIGESTS_TAG) {
          in.skip(size);
          continue;
        }
        for (int pairs = in.readInt(); pairs > 0; pairs--) {
          int component = in.readInt();
          int digest = in.readInt();
          if (component == COMPRESSION_INFO_NUMBER) {
            return OptionalInt.of(digest);
          }
        }
        break;
      }
      return OptionalInt.empty();
    }
  }
}
