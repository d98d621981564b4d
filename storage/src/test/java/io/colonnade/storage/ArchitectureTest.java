package io.colonnade.storage;

import io.colonnade.storage.testing.Layers;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final Layers STORAGE = new Layers(ColonnadeException.class);

  @Test
  void packagesFormNoCycle() {
    STORAGE.requireNoCycles();
  }

  @Test
  void storageRunsWithoutSparkOrCassandra() {
    STORAGE.forbid("org.apache.spark");
    STORAGE.forbid("scala");
    STORAGE.forbid("org.apache.cassandra");
  }

  @Test
  void librariesStayBehindTheirBackEnds() {
    STORAGE.reserve("com.datastax", "cql");
    STORAGE.reserve("org.apache.hadoop", "", "hadoop", "snapshot", "store");
  }

  @Test
  void nothingDependsOnABackEndOrOnQueries() {
    STORAGE.reserveOwn("cql");
    STORAGE.reserveOwn("snapshot");
    STORAGE.reserveOwn("store");
    STORAGE.reserveOwn("exec");
  }

  @Test
  void onlyFileCodeKnowsTheFormat() {
    STORAGE.reserveOwn("sstable", "merge", "scan", "sort", "hadoop", "snapshot", "store");
  }
}
