package io.colonnade.benchmarks;

import java.util.Locale;

/** How a table's rows are divided among SSTables. Every arrangement merges to the same rows. */
enum Arrangement {
  ONE_FILE(1),
  /** One file whose rows expire in some years. */
  WITH_TTL(1),
  /** One file written by UPDATE, whose rows have no marker. */
  BY_UPDATE(1),
  /** Each file holds a quarter of every partition's time, as successive flushes do. */
  FOUR_PERIODS(4),
  /** Each row is in one file chosen at random: the merge changes file at nearly every row. */
  FOUR_INTERLEAVED(4),
  /** Each replica has missed a different hundredth of the rows. */
  THREE_REPLICAS(3),
  TEN_PERIODS(10),
  THOUSAND_FILES(1_000);

  private final int files;

  Arrangement(int files) {
    this.files = files;
  }

  int files() {
    return files;
  }

  String label() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /** The folder of a file, below that of the whole arrangement. */
  String folder(int file) {
    return "node" + (this == THREE_REPLICAS ? file + 1 : 1);
  }

  /** The first row of each partition that a file may hold. */
  int from(int file, int rowsEach) {
    return isByPeriod() ? file * rowsEach / files : 0;
  }

  /** The row after the last that a file may hold. */
  int to(int file, int rowsEach) {
    return isByPeriod() ? from(file + 1, rowsEach) : rowsEach;
  }

  private boolean isByPeriod() {
    return this == FOUR_PERIODS || this == TEN_PERIODS || this == THOUSAND_FILES;
  }

  boolean holds(int file, int partition, int row) {
    return switch (this) {
      case ONE_FILE, WITH_TTL, BY_UPDATE, FOUR_PERIODS, TEN_PERIODS, THOUSAND_FILES -> true;
      case FOUR_INTERLEAVED -> Simulated.random(partition, row) % files == file;
      case THREE_REPLICAS -> Simulated.random(partition, row) % 100 != file;
    };
  }

  /** The rows stored for each row of the table. */
  double copies() {
    return this == THREE_REPLICAS ? 3 * 0.99 : 1;
  }
}
