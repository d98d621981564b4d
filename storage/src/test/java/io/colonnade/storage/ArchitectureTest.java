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
    STORAGE.reserve("com.datastax", "backend.cluster");
    STORAGE.reserve("org.apache.hadoop", "", "files.hadoop", "backend.snapshot", "backend.store");
  }

  @Test
  void nothingDependsOnABackEndOrOnQueries() {
    STORAGE.reserveOwn("backend.cluster");
    STORAGE.reserveOwn("backend.snapshot");
    STORAGE.reserveOwn("backend.store");
    STORAGE.reserveOwn("exec");
  }

  @Test
  void onlyFileCodeKnowsTheFormat() {
    STORAGE.reserveOwn("sstable", "files", "view", "backend.snapshot", "backend.store");
  }

  @Test
  void theReaderDoesNotKnowTheWriter() {
    STORAGE.reserveOwn("sstable.writer", "sstable.bulk", "backend.store");
  }
}
