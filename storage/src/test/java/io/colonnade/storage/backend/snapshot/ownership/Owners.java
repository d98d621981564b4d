package io.colonnade.storage.backend.snapshot.ownership;

import io.colonnade.storage.files.DataFile;
import io.colonnade.storage.files.hadoop.HadoopComponents;
import io.colonnade.storage.files.hadoop.SharedConfiguration;
import io.colonnade.storage.model.ring.Partitioner;
import io.colonnade.storage.model.ring.TokenRange;
import io.colonnade.storage.sstable.Outline;
import io.colonnade.storage.sstable.Statistics;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/** Shows a coverage's ownership through one file a node, which is described but does not exist. */
final class Owners {
  private Owners() {}

  static List<DataFile> oneFile(Partitioner partitioner) {
    Statistics statistics = new Statistics(1, 1, 0, 0, null, false, true);
    return List.of(
        DataFile.of(
                new HadoopComponents(
                    new SharedConfiguration(new Configuration(false)),
                    new Path("file:/absent/nb-1-big-Data.db"),
                    Map.of(),
                    0))
            .withOutline(new Outline(partitioner, TokenRange.RING, 1, statistics, false)));
  }

  /** The nodes from which a key would be read. */
  static Set<String> of(Coverage coverage, Partitioner partitioner, byte[] key) {
    long token = partitioner.token(key, 0, key.length);
    return coverage.files().stream()
        .filter(
            file ->
                file.owned() == null
                    || (file.owned().tokens().contains(token)
                        && file.owned().contains(token, key, key.length)))
        .map(DataFile::node)
        .collect(Collectors.toSet());
  }
}
