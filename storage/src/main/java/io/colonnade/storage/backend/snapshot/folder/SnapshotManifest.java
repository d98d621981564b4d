package io.colonnade.storage.backend.snapshot.folder;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.Globs;
import io.colonnade.storage.files.hadoop.FileTree;
import io.colonnade.storage.sstable.Component;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * A snapshot's manifest.json.
 *
 * @param dataFiles the table's Data.db files in all of the node's data directories
 * @param createdAt null before Cassandra 4.1 and ScyllaDB 2026.1
 * @param usesTablets whether ScyllaDB's tablets, and not the ring, place the rows; null if it does
 *     not say
 * @param tokens by the name of Data.db, for the SSTables whose tokens ScyllaDB lists
 */
public record SnapshotManifest(
    Set<String> dataFiles,
    @Nullable Instant createdAt,
    @Nullable Boolean usesTablets,
    Map<String, TokenSpan> tokens) {
  /** The tokens of an SSTable's first and last partitions. */
  public record TokenSpan(long first, long last) {}

  public static final String NAME = "manifest.json";

  private static final ObjectMapper JSON = new ObjectMapper();

  /** When the snapshot in a folder was taken, or null if it does not tell. */
  public static @Nullable Instant createdAt(FileTree tree, Path folder) {
    Path file = Globs.child(folder, NAME);
    String text = tree.text(file);
    return text == null ? null : parse(FileTree.show(file), text).createdAt();
  }

  static SnapshotManifest parse(String path, String text) {
    try {
      JsonNode root = JSON.readTree(text);
      if (!root.isObject()) {
        throw new ColonnadeException(path + " is damaged: it holds no JSON object");
      }
      Set<String> dataFiles = new TreeSet<>();
      for (JsonNode file : root.path("files")) {
        // The files of secondary indexes are listed too, under their folders.
        if (file.asText().endsWith(Component.DATA.suffix()) && !file.asText().contains("/")) {
          dataFiles.add(file.asText());
        }
      }
      // From 2026.1 on, ScyllaDB lists each SSTable here, by the name of its TOC.txt.
      Map<String, TokenSpan> tokens = new HashMap<>();
      for (JsonNode sstable : root.path("sstables")) {
        String data =
            SSTableFiles.prefix(sstable.path("toc_name").asText()) + Component.DATA.suffix();
        dataFiles.add(data);
        JsonNode first = sstable.path("first_token");
        JsonNode last = sstable.path("last_token");
        if (first.isIntegralNumber() && last.isIntegralNumber()) {
          tokens.put(data, new TokenSpan(first.asLong(), last.asLong()));
        }
      }
      String tablets = root.path("table").path("tablets_type").textValue();
      return new SnapshotManifest(
          dataFiles, timeOf(root), tablets == null ? null : !tablets.equals("none"), tokens);
    } catch (JsonProcessingException e) {
      throw new ColonnadeException(path + " is damaged: " + e.getOriginalMessage(), e);
    } catch (DateTimeException e) {
      throw new ColonnadeException(path + " is damaged: " + e.getMessage(), e);
    }
  }

  /** Cassandra writes an ISO timestamp at the top level, and ScyllaDB nests epoch seconds. */
  private static @Nullable Instant timeOf(JsonNode root) {
    JsonNode text = root.path("created_at");
    JsonNode seconds = root.path("snapshot").path("created_at");
    if (text.isTextual()) {
      return Instant.parse(text.asText());
    }
    return seconds.isNumber() ? Instant.ofEpochSecond(seconds.asLong()) : null;
  }
}
