package io.colonnade.storage.backend.snapshot.manager;

import static java.util.stream.Collectors.toSet;

import io.colonnade.storage.backend.snapshot.bucket.Backup;
import io.colonnade.storage.backend.snapshot.bucket.NodeBackup;
import io.colonnade.storage.backend.snapshot.ownership.RingNode;
import io.colonnade.storage.files.Parallel;
import io.colonnade.storage.files.hadoop.FileTree;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The manifests of one cluster that have one tag.
 *
 * @param manifests those of all the cluster's backups
 */
record ManagerBackup(FileTree tree, String name, String tag, List<ManifestFile> manifests)
    implements Backup {
  private static final DateTimeFormatter TAG_TIME =
      DateTimeFormatter.ofPattern("'sm_'uuuuMMddHHmmss'UTC'").withZone(ZoneOffset.UTC);

  @Override
  public Instant time() {
    return TAG_TIME.parse(tag, Instant::from);
  }

  @Override
  public List<String> finished() {
    return List.copyOf(byNode(own().filter(ManifestFile::isFinished)).keySet());
  }

  @Override
  public List<String> missing() {
    return List.copyOf(ofAbsentNodes().keySet());
  }

  @Override
  public List<RingNode> absent() {
    return ofAbsentNodes().values().stream()
        .map(manifest -> manifest.content(tree).member())
        .toList();
  }

  @Override
  public List<NodeBackup> nodes() {
    List<ManifestFile> finished =
        List.copyOf(byNode(own().filter(ManifestFile::isFinished)).values());
    return Parallel.map(
        finished,
        manifest -> {
          ManifestFile.Content content = manifest.content(tree);
          return new NodeBackup(
              content.member(),
              time(),
              List.of(),
              content.keyspaces(),
              keyspace -> manifest.script(tree, keyspace));
        });
  }

  /**
   * A manifest of each node that is known to be absent. Scylla Manager keeps no list of nodes, so
   * these are the nodes that did not finish, and those that the same task saved both earlier and
   * later.
   */
  private Map<String, ManifestFile> ofAbsentNodes() {
    Set<String> tasks = own().map(ManifestFile::task).collect(toSet());
    List<ManifestFile> ofTask =
        manifests.stream().filter(manifest -> tasks.contains(manifest.task())).toList();
    Map<String, ManifestFile> absent =
        byNode(ofTask.stream().filter(manifest -> manifest.tag().compareTo(tag) <= 0));
    Set<String> notRemoved =
        byNode(ofTask.stream().filter(manifest -> manifest.tag().compareTo(tag) >= 0)).keySet();
    absent.keySet().retainAll(notRemoved);
    finished().forEach(absent::remove);
    return absent;
  }

  private Stream<ManifestFile> own() {
    return manifests.stream().filter(manifest -> manifest.tag().equals(tag));
  }

  private static Map<String, ManifestFile> byNode(Stream<ManifestFile> manifests) {
    Map<String, ManifestFile> byNode = new TreeMap<>();
    manifests.forEach(manifest -> byNode.put(manifest.node(), manifest));
    return byNode;
  }
}
