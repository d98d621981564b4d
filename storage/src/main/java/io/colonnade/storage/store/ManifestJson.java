package io.colonnade.storage.store;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.List;

/** A manifest's file, as docs/store.md describes it. */
final class ManifestJson {
  /**
   * A manifest as it is stored.
   *
   * @param own with only the files that no list holds
   */
  record Stored(int format, Manifest own, List<FileLists.Reference> lists) {}

  private ManifestJson() {}

  static byte[] serialize(Stored stored) throws IOException {
    Manifest manifest = stored.own();
    ObjectNode json =
        Json.object()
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

  /** Ends an object with a list of files. */
  static byte[] serializeFiles(ObjectNode json, List<StoredFile> files) throws IOException {
    ArrayNode array = json.putArray("files");
    files.forEach(file -> StoredFileJson.encode(file, array.addObject()));
    return Json.serialize(json, Json.FORMAT_VERSION);
  }

  static Stored parse(byte[] content, String source) {
    return Json.parse(
        content,
        source,
        json ->
            new Stored(
                format(json),
                decode(json),
                format(json) == 1
                    ? List.of()
                    : Json.list(json, "lists", ManifestJson::decodeReference)));
  }

  static List<StoredFile> decodeFiles(JsonNode json) {
    int format = format(json);
    return Json.list(json, "files", file -> StoredFileJson.decode(file, format));
  }

  private static int format(JsonNode json) {
    return (int) Json.number(json, "formatVersion");
  }

  private static FileLists.Reference decodeReference(JsonNode json) {
    return new FileLists.Reference(
        Json.text(json, "name"),
        Json.list(json, "removed", index -> Integer.parseInt(index.toString())));
  }

  private static Manifest decode(JsonNode json) {
    return new Manifest(
        Json.number(json, "version"),
        Json.number(json, "time"),
        Json.text(json, "operation"),
        Json.text(json, "tableId"),
        SchemaJson.decode(Json.child(json, "schema")),
        new Manifest.Marks(
            Json.number(json, "lastTimestamp"),
            Json.number(json, "lastChange"),
            Json.number(json, "lastReset"),
            Json.number(json, "abandonedBefore")),
        Json.map(json, "epochs", Json::number),
        decodeFiles(json));
  }
}
