package io.colonnade.storage.backend.store.log;

import static io.colonnade.storage.backend.store.volume.ChecksummedJson.list;
import static io.colonnade.storage.backend.store.volume.ChecksummedJson.map;
import static io.colonnade.storage.backend.store.volume.ChecksummedJson.number;
import static io.colonnade.storage.backend.store.volume.ChecksummedJson.text;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.colonnade.storage.backend.store.volume.ChecksummedJson;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.MarshalNames;
import io.colonnade.storage.model.schema.TableSchema;
import java.util.TreeMap;

/** A table's definition in a manifest. Types are spelled as in the headers of SSTables. */
final class SchemaJson {
  private SchemaJson() {}

  static ObjectNode encode(TableSchema schema) {
    ObjectNode json =
        ChecksummedJson.object().put("keyspace", schema.keyspace()).put("name", schema.name());
    json.put("layout", schema.layout().name());
    ArrayNode columns = json.putArray("columns");
    schema.columns().forEach(column -> columns.add(encode(column, schema)));
    ArrayNode dropped = json.putArray("dropped");
    for (TableSchema.Dropped drop : schema.dropped()) {
      dropped.add(encode(drop.column(), schema).put("timestamp", drop.timestamp()));
    }
    new TreeMap<>(schema.options()).forEach(json.putObject("options")::put);
    return json;
  }

  static TableSchema decode(JsonNode json) {
    return new TableSchema(
        text(json, "keyspace"),
        text(json, "name"),
        list(json, "columns", SchemaJson::decodeColumn),
        TableSchema.Layout.valueOf(text(json, "layout")),
        list(
            json,
            "dropped",
            drop -> new TableSchema.Dropped(decodeColumn(drop), number(drop, "timestamp"))),
        map(json, "options", ChecksummedJson::text));
  }

  private static ObjectNode encode(Column column, TableSchema schema) {
    ObjectNode json =
        ChecksummedJson.object().put("name", column.name()).put("kind", column.kind().name());
    return json.put("type", MarshalNames.format(column, schema.keyspace()));
  }

  private static Column decodeColumn(JsonNode json) {
    return MarshalNames.parseColumn(
        text(json, "name"), text(json, "type"), Column.Kind.valueOf(text(json, "kind")));
  }
}
