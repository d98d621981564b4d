package io.colonnade.storage.sstable;

import org.jspecify.annotations.Nullable;

/** The files of an SSTable. */
public enum Component {
  DATA("Data.db"),
  STATISTICS("Statistics.db"),
  COMPRESSION_INFO("CompressionInfo.db"),
  INDEX("Index.db"),
  SUMMARY("Summary.db"),
  PARTITIONS("Partitions.db"),
  ROWS("Rows.db"),
  FILTER("Filter.db"),
  CRC("CRC.db"),
  DIGEST("Digest.crc32"),
  TOC("TOC.txt"),
  /**
   * ScyllaDB's own metadata. It tells who wrote the other components, and may hold their digests.
   */
  SCYLLA("Scylla.db");

  private final String suffix;

  Component(String suffix) {
    this.suffix = suffix;
  }

  public static @Nullable Component withSuffix(String suffix) {
    for (Component component : values()) {
      if (component.suffix.equals(suffix)) {
        return component;
      }
    }
    return null;
  }

  /** What follows the last dash of the file's name. */
  public String suffix() {
    return suffix;
  }

  /** This component's name or path, given that of the SSTable's Data.db. */
  public String beside(String data) {
    return data.substring(0, data.length() - DATA.suffix.length()) + suffix;
  }
}
