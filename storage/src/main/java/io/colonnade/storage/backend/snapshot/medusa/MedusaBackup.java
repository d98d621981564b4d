package io.colonnade.storage.backend.snapshot.medusa;

import static io.colonnade.storage.backend.snapshot.bucket.ManifestCache.JSON;

import com.fasterxml.jackson.databind.JsonNode;
import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.Globs;
import io.colonnade.storage.backend.snapshot.bucket.Backup;
import io.colonnade.storage.backend.snapshot.bucket.ManifestCache;
import io.colonnade.storage.backend.snapshot.bucket.NodeBackup;
import io.colonnade.storage.backend.snapshot.bucket.SavedTable;
import io.colonnade.storage.backend.snapshot.ownership.RingNode;
import io.colonnade.storage.files.Parallel;
import io.colonnade.storage.files.hadoop.FileEntry;
import io.colonnade.storage.files.hadoop.FileTree;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * A backup as its folder in Medusa's index describes it. The times come from the names of that
 * folder's files, since those survive a copy of the bucket and modification times do not.
 */
final class MedusaBackup implements Backup {
  private static final Pattern TIMESTAMP =
      Pattern.compile("(started|finished)_(.+)_(\\d{1,11})\\.timestamp");

  private static final ManifestCache<Map<String, Map<String, SavedTable>>> MANIFESTS =
      new ManifestCache<>();
  private static final ManifestCache<List<RingNode>> TOKEN_MAPS = new ManifestCache<>();

  private final FileTree tree;
  private final Path root;
  private final Path index;
  private @Nullable Listing listing;

  /** The index folder's files by name, and what their names tell of each node. */
  private record Listing(
      Map<String, FileEntry> files, Map<String, Instant> started, Set<String> finished) {}

  MedusaBackup(FileTree tree, Path root, Path index) {
    this.tree = tree;
    this.root = root;
    this.index = index;
  }

  @Override
  public boolean hasStarted() {
    return !listing().started().isEmpty();
  }

  @Override
  public String name() {
    return index.getName();
  }

  @Override
  public Instant time() {
    return Collections.min(listing().started().values());
  }

  @Override
  public List<String> finished() {
    return List.copyOf(listing().finished());
  }

  /** A token map covers one data centre, so this reads that of one node in each. */
  @Override
  public List<String> missing() {
    Set<String> expected = new TreeSet<>();
    for (String node : listing().started().keySet()) {
      if (expected.add(node)) {
        tokenMap(node).forEach(member -> expected.add(member.name()));
      }
    }
    expected.removeAll(listing().finished());
    return List.copyOf(expected);
  }

  @Override
  public List<RingNode> absent() {
    Set<String> listed = new HashSet<>();
    Parallel.map(finished(), this::tokenMap)
        .forEach(map -> map.forEach(node -> listed.add(node.name())));
    return missing().stream()
        .filter(node -> !listed.contains(node))
        .map(MedusaBackup::withoutTokens)
        .toList();
  }

  @Override
  public List<NodeBackup> nodes() {
    return Parallel.map(finished(), this::node);
  }

  private NodeBackup node(String node) {
    List<RingNode> view = tokenMap(node);
    return new NodeBackup(
        view.stream()
            .filter(member -> member.name().equals(node))
            .findFirst()
            .orElse(withoutTokens(node)),
        listing().started().getOrDefault(node, time()),
        view,
        MANIFESTS.get(
            tree,
            file("manifest_" + node + ".json"),
            in -> MedusaTable.parseManifest(in, Globs.child(root, node))),
        keyspace -> tree.text(Globs.child(index, "schema_" + node + ".cql")));
  }

  private static RingNode withoutTokens(String node) {
    return new RingNode(node, null, null, List.of());
  }

  private synchronized Listing listing() {
    if (listing == null) {
      Listing found = new Listing(new HashMap<>(), new TreeMap<>(), new TreeSet<>());
      for (FileEntry file : tree.files(index)) {
        found.files().put(file.name(), file);
        Matcher name = TIMESTAMP.matcher(file.name());
        if (name.matches() && name.group(1).equals("finished")) {
          found.finished().add(name.group(2));
        } else if (name.matches()) {
          // A node that tried again has two such files, and the later one is listed last.
          found.started().put(name.group(2), Instant.ofEpochSecond(Long.parseLong(name.group(3))));
        }
      }
      found.finished().retainAll(found.started().keySet());
      listing = found;
    }
    return listing;
  }

  private List<RingNode> tokenMap(String node) {
    return TOKEN_MAPS.get(tree, file("tokenmap_" + node + ".json"), MedusaBackup::parseTokenMap);
  }

  private FileEntry file(String name) {
    FileEntry file = listing().files().get(name);
    if (file == null) {
      throw new ColonnadeException(
          FileTree.show(Globs.child(index, name)) + " is missing; medusa build-index restores it");
    }
    return file;
  }

  /** Old versions of Medusa wrote no data centre and no rack. */
  private static List<RingNode> parseTokenMap(InputStream in) throws IOException {
    List<RingNode> members = new ArrayList<>();
    for (Map.Entry<String, JsonNode> host : JSON.readTree(in).properties()) {
      JsonNode node = host.getValue();
      List<String> tokens = new ArrayList<>();
      node.required("tokens").forEach(token -> tokens.add(token.asText()));
      members.add(
          new RingNode(
              host.getKey(), node.path("dc").textValue(), node.path("rack").textValue(), tokens));
    }
    if (members.isEmpty()) {
      throw new IOException("it lists no nodes");
    }
    return List.copyOf(members);
  }
}
