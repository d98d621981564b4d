package io.colonnade.storage.backend.snapshot.folder;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.sstable.Component;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * A snapshot's manifest.json.
 *
 * @param dataFiles the table's Data.db files in all of the node's data directories
 * @param createdAt null before Cassandra 4.1
 */
public record SnapshotManifest(Set<String> dataFiles, @Nullable Instant createdAt) {
  public static final String NAME = "manifest.json";

  private static final ObjectMapper JSON = new ObjectMapper();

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
      JsonNode created = root.path("created_at");
      return new SnapshotManifest(
          dataFiles, created.isTextual() ? Instant.parse(created.asText()) : null);
    } catch (JsonProcessingException e) {
      throw new ColonnadeException(path + " is damaged: " + e.getOriginalMessage(), e);
    } catch (DateTimeException e) {
      throw new ColonnadeException(path + " is damaged: " + e.getMessage(), e);
    }
  }
}
