package io.colonnade.storage.sstable;

import io.colonnade.storage.ColonnadeException;
import java.util.Arrays;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The SSTable versions that can be read, each with the format in its file names and its features.
 * Features do not follow from the letters: ScyllaDB's {@code ms} has the rows of {@code me} and the
 * indexes of {@code da}.
 */
public enum Version {
  MA("big"),
  MB("big"),
  MC("big"),
  MD("big"),
  ME("big"),
  MS("big", Feature.TRIE_INDEXES),
  MT("big", Feature.TRIE_INDEXES),
  NA("big", Feature.CASSANDRA_4),
  NB("big", Feature.CASSANDRA_4),
  NC("big", Feature.CASSANDRA_4),
  OA("big", Feature.CASSANDRA_4, Feature.CASSANDRA_5),
  PA("big", Feature.CASSANDRA_4, Feature.CASSANDRA_5, Feature.DICTIONARY),
  DA("bti", Feature.CASSANDRA_4, Feature.CASSANDRA_5, Feature.TRIE_INDEXES),
  EA("bti", Feature.CASSANDRA_4, Feature.CASSANDRA_5, Feature.TRIE_INDEXES, Feature.DICTIONARY);

  private enum Feature {
    /** Statistics.db has checksums and marks frozen user types, and chunks may be stored raw. */
    CASSANDRA_4,
    /** Deletion times are unsigned, and Statistics.db has the first and last key. */
    CASSANDRA_5,
    /** Partitions.db and Rows.db replace Index.db and Summary.db. */
    TRIE_INDEXES,
    /** CompressionInfo.db may end with a dictionary. ScyllaDB keeps its own among the options. */
    DICTIONARY
  }

  private static final Pattern DATA_FILE = Pattern.compile("([a-z]{2})-[^-]+-([a-z]+)-Data\\.db");

  private final String format;
  private final boolean cassandra4;
  private final boolean cassandra5;
  private final boolean trieIndexes;
  private final boolean dictionary;

  Version(String format, Feature... features) {
    this.format = format;
    Set<Feature> has = Set.of(features);
    cassandra4 = has.contains(Feature.CASSANDRA_4);
    cassandra5 = has.contains(Feature.CASSANDRA_5);
    trieIndexes = has.contains(Feature.TRIE_INDEXES);
    dictionary = has.contains(Feature.DICTIONARY);
  }

  /** The version in the name of a Data.db file, such as {@code /backup/nb-1-big-Data.db}. */
  public static Version ofFile(String path) {
    Matcher name = DATA_FILE.matcher(path.substring(path.lastIndexOf('/') + 1));
    boolean named = name.matches();
    for (Version version : values()) {
      if (named
          && version.toString().equals(name.group(1))
          && version.format().equals(name.group(2))) {
        return version;
      }
    }
    throw new ColonnadeException(
        "Cannot read %s: %s. The supported SSTable versions are %s"
            .formatted(
                path,
                named
                    ? "version %s of format %s is not supported"
                        .formatted(name.group(1), name.group(2))
                    : "it is not named as Cassandra 3.0 and later name their files",
                Arrays.toString(values())));
  }

  /** The format's part of a file name. */
  public String format() {
    return format;
  }

  /** Whether Cassandra 3 or ScyllaDB writes this version. */
  public boolean predatesCassandra4() {
    return !cassandra4;
  }

  /**
   * Whether local deletion times are unsigned. If so, a partition's deletion is also stored
   * differently; see {@link StoredDeletion}.
   */
  boolean hasUnsignedDeletionTime() {
    return cassandra5;
  }

  boolean hasTrieIndexes() {
    return trieIndexes;
  }

  boolean hasStatisticsChecksums() {
    return cassandra4;
  }

  boolean marksFrozenUserTypes() {
    return cassandra4;
  }

  boolean hasMaxCompressedLength() {
    return cassandra4;
  }

  /** Whether Statistics.db has typed bounds, a flag for partition deletions and the key range. */
  boolean hasKeyRange() {
    return cassandra5;
  }

  boolean mayEndWithDictionary() {
    return dictionary;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
