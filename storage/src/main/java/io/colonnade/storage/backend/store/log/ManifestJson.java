package io.colonnade.storage.backend.store.log;

import static io.colonnade.storage.backend.store.volume.ChecksummedJson.child;
import static io.colonnade.storage.backend.store.volume.ChecksummedJson.list;
import static io.colonnade.storage.backend.store.volume.ChecksummedJson.map;
import static io.colonnade.storage.backend.store.volume.ChecksummedJson.number;
import static io.colonnade.storage.backend.store.volume.ChecksummedJson.text;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.colonnade.storage.backend.store.volume.ChecksummedJson;
import java.io.IOException;
import java.util.List;

/** Reads and writes a manifest file, as docs/store.md describes it. */
public final class ManifestJson {
  /**
   * A manifest as it is stored.
   *
   * @param own the manifest with only the files that are in no shared list
   */
  public record Stored(int format, Manifest own, List<FileLists.Reference> lists) {}

  private ManifestJson() {}

  public static byte[] serialize(Stored stored) throws IOException {
    Manifest manifest = stored.own();
    ObjectNode json =
        ChecksummedJson.object()
            .put("version", manifest.version())
            .put("time", manifest.time())
            .put("operation", manifest.operation())
            .put("tableId", manifest.tableId())
            .put("lastTimestamp", manifest.marks().lastTimestamp())
            .put("lastChange", manifest.marks().lastChange())
            .put("lastReset", manifest.marks().lastReset())
            .put("abandonedBefore", manifest.marks().abandonedBefore());
    manifest.epochs().forEach(json.putObject("epochs")::put);
    json.set("schema", SchemaJson.encode(manifest.schema()));
    ArrayNode lists = json.putArray("lists");
    for (FileLists.Reference list : stored.lists()) {
      list.removed().forEach(lists.addObject().put("name", list.name()).putArray("removed")::add);
    }
    return serializeFiles(json, manifest.files());
  }

  /** Adds the files to an object and serializes it. */
  static byte[] serializeFiles(ObjectNode json, List<StoredFile> files) throws IOException {
    ArrayNode array = json.putArray("files");
    files.forEach(file -> StoredFileJson.encode(file, array.addObject()));
    return ChecksummedJson.serialize(json, ChecksummedJson.FORMAT_VERSION);
  }

  static Stored parse(byte[] content, String source) {
    return ChecksummedJson.parse(
        content,
        source,
        json ->
            new Stored(
                format(json),
                decode(json),
                format(json) == 1
                    ? List.of()
                    : list(json, "lists", ManifestJson::decodeReference)));
  }

  static List<StoredFile> decodeFiles(JsonNode json) {
    int format = format(json);
    return list(json, "files", file -> StoredFileJson.decode(file, format));
  }

  private static int format(JsonNode json) {
    return (int) number(json, "formatVersion");
  }

  private static FileLists.Reference decodeReference(JsonNode json) {
    return new FileLists.Reference(
        text(json, "name"), list(json, "removed", index -> Integer.parseInt(index.toString())));
  }

  private static Manifest decode(JsonNode json) {
    return new Manifest(
        number(json, "version"),
        number(json, "time"),
        text(json, "operation"),
        text(json, "tableId"),
        SchemaJson.decode(child(json, "schema")),
        new Manifest.Marks(
            number(json, "lastTimestamp"),
            number(json, "lastChange"),
            number(json, "lastReset"),
            number(json, "abandonedBefore")),
        map(json, "epochs", ChecksummedJson::number),
        decodeFiles(json));
  }
}
