package io.colonnade.storage.backend.snapshot.manager;

import static io.colonnade.storage.backend.snapshot.bucket.ManifestCache.JSON;
import static io.colonnade.storage.backend.snapshot.manager.ManagerBucket.below;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.colonnade.storage.backend.snapshot.bucket.ManifestCache;
import io.colonnade.storage.backend.snapshot.bucket.SavedTable;
import io.colonnade.storage.backend.snapshot.ownership.RingNode;
import io.colonnade.storage.files.hadoop.FileEntry;
import io.colonnade.storage.files.hadoop.FileTree;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import org.apache.commons.compress.archivers.ArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * One node's manifest of one backup.
 *
 * @param isFinished false while its name ends in {@code .tmp}, which it does until all uploads end
 */
record ManifestFile(
    Path root, String cluster, FileEntry file, String task, String tag, boolean isFinished) {
  static final String TAG = "sm_\\d{14}UTC";

  private static final Pattern NAME =
      Pattern.compile("task_([^_]+)_tag_(" + TAG + ")_manifest\\.json\\.gz(\\.tmp)?");
  private static final ManifestCache<Content> PARSED = new ManifestCache<>();

  /**
   * What a manifest holds.
   *
   * @param schema the path of the backup's CQL below the root, or empty if it has none
   */
  record Content(RingNode member, String schema, Map<String, Map<String, SavedTable>> keyspaces) {}

  /** Null if the file is not named as a manifest. */
  static @Nullable ManifestFile of(Path root, String cluster, FileEntry file) {
    Matcher name = NAME.matcher(file.name());
    return name.matches()
        ? new ManifestFile(root, cluster, file, name.group(1), name.group(2), name.group(3) == null)
        : null;
  }

  /** The node's host id. */
  String node() {
    return file.folder().getName();
  }

  Content content(FileTree tree) {
    return PARSED.get(tree, file, this::parse);
  }

  /** The CQL of one keyspace, or null if the backup has none. */
  @Nullable String script(FileTree tree, String keyspace) {
    String schema = content(tree).schema();
    return schema.isEmpty()
        ? null
        : tree.read(
            below(root, schema.split("/")),
            in ->
                schema.endsWith(".tar.gz")
                    ? fromArchive(new GZIPInputStream(in), keyspace)
                    : fromStatements(new GZIPInputStream(in), keyspace));
  }

  private Content parse(InputStream in) throws IOException {
    JsonNode manifest = JSON.readTree(new GZIPInputStream(in));
    if (!manifest.path("version").asText().equals("v2")) {
      throw new IOException("it is not a manifest of version v2");
    }
    String dataCentre = file.folder().getParent().getParent().getName();
    Path files = below(root, "backup", "sst", "cluster", cluster, "dc", dataCentre, "node", node());
    Map<String, Map<String, SavedTable>> keyspaces = new TreeMap<>();
    for (JsonNode entry : manifest.required("index")) {
      String keyspace = entry.required("keyspace").asText();
      String table = entry.required("table").asText();
      keyspaces
          .computeIfAbsent(keyspace, any -> new TreeMap<>())
          .put(
              table,
              new ManagerTable(
                  below(
                      files,
                      "keyspace",
                      keyspace,
                      "table",
                      table,
                      entry.required("version").asText()),
                  tag,
                  texts(entry.required("files")),
                  entry.required("size").asLong(),
                  entry.path("replication_type").asText().equals("tablets")));
    }
    String rack = manifest.path("rack").asText("");
    return new Content(
        new RingNode(
            node(), dataCentre, rack.isEmpty() ? null : rack, texts(manifest.path("tokens"))),
        manifest.path("schema").asText(""),
        keyspaces);
  }

  private static List<String> texts(JsonNode array) {
    List<String> texts = new ArrayList<>();
    array.forEach(item -> texts.add(item.asText()));
    return texts;
  }

  /** From Scylla Manager 3.3 on, the schema is a JSON array with an item for each statement. */
  private static String fromStatements(InputStream in, String keyspace) throws IOException {
    StringJoiner script = new StringJoiner("\n");
    for (JsonNode statement : JSON.readTree(in)) {
      if (statement.path("keyspace").asText().equals(keyspace)) {
        script.add(statement.required("cql_stmt").asText() + "\n;");
      }
    }
    return script.toString();
  }

  private static String fromArchive(InputStream in, String keyspace) throws IOException {
    TarArchiveInputStream archive = new TarArchiveInputStream(in);
    for (ArchiveEntry entry; (entry = archive.getNextEntry()) != null; ) {
      if (entry.getName().equals(keyspace + ".cql")) {
        return new String(archive.readAllBytes(), UTF_8);
      }
    }
    return "";
  }
}
