package io.colonnade.storage.backend.store.log;

import static io.colonnade.storage.backend.store.volume.ChecksummedJson.child;
import static io.colonnade.storage.backend.store.volume.ChecksummedJson.flag;
import static io.colonnade.storage.backend.store.volume.ChecksummedJson.map;
import static io.colonnade.storage.backend.store.volume.ChecksummedJson.number;
import static io.colonnade.storage.backend.store.volume.ChecksummedJson.text;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.colonnade.storage.backend.store.volume.ChecksummedJson;
import io.colonnade.storage.model.ring.Partitioner;
import io.colonnade.storage.model.ring.TokenRange;
import io.colonnade.storage.model.schema.Position;
import io.colonnade.storage.model.schema.Slice;
import io.colonnade.storage.sstable.Component;
import io.colonnade.storage.sstable.Outline;
import io.colonnade.storage.sstable.Statistics;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/** An SSTable's entry in a manifest or a file list, as docs/store.md describes it. */
final class StoredFileJson {
  private StoredFileJson() {}

  static void encode(StoredFile file, ObjectNode json) {
    json.put("folder", file.folder())
        .put("prefix", file.prefix())
        .put("dataLength", file.dataLength())
        .put("partitions", file.partitions());
    ObjectNode lengths = json.putObject("lengths");
    new TreeMap<>(file.lengths())
        .forEach((component, length) -> lengths.put(component.suffix(), length));
    json.put("shift", file.timestampShift());
    if (file.description() != null) {
      encode(file.description(), json.putObject("outline"));
    }
  }

  private static void encode(StoredFile.Description description, ObjectNode json) {
    Outline outline = description.outline();
    Statistics statistics = outline.statistics();
    Slice bounds = Objects.requireNonNullElse(statistics.clusteringBounds(), Slice.ALL.get(0));
    json.put("rows", statistics.rows())
        .put("minToken", outline.tokens().start() + 1)
        .put("maxToken", outline.tokens().end())
        .put("minTimestamp", statistics.minTimestamp())
        .put("maxTimestamp", statistics.maxTimestamp())
        .put("from", ProfileText.encodePrefix(bounds.start().prefix()))
        .put("to", ProfileText.encodePrefix(bounds.end().prefix()))
        .put("statics", outline.hasStatics())
        .put("deletions", !statistics.onlyLiveCells())
        .put("partitionDeletions", statistics.mayHavePartitionDeletions())
        .put("profile", description.profile());
  }

  static StoredFile decode(JsonNode json, int format) {
    Map<Component, Long> lengths = new HashMap<>();
    map(json, "lengths", ChecksummedJson::number)
        .forEach(
            (suffix, length) -> {
              Component component = Component.withSuffix(suffix);
              if (component == null || length < 0) {
                throw new IllegalArgumentException(
                    "no SSTable has a " + suffix + " of " + length + " bytes");
              }
              lengths.put(component, length);
            });
    long dataLength = number(json, "dataLength");
    long partitions = number(json, "partitions");
    return new StoredFile(
        text(json, "folder"),
        text(json, "prefix"),
        lengths,
        dataLength,
        partitions,
        format == 1 ? 0 : number(json, "shift"),
        json.has("outline") ? decode(child(json, "outline"), dataLength, partitions) : null);
  }

  private static StoredFile.Description decode(JsonNode json, long dataLength, long partitions) {
    Slice bounds =
        new Slice(
            new Position(ProfileText.decodePrefix(text(json, "from")), false),
            new Position(ProfileText.decodePrefix(text(json, "to")), true));
    Statistics statistics =
        new Statistics(
            partitions,
            number(json, "rows"),
            number(json, "minTimestamp"),
            number(json, "maxTimestamp"),
            Slice.ALL.contains(bounds) ? null : bounds,
            flag(json, "partitionDeletions"),
            !flag(json, "deletions"));
    TokenRange tokens = new TokenRange(number(json, "minToken") - 1, number(json, "maxToken"));
    return new StoredFile.Description(
        new Outline(Partitioner.MURMUR3, tokens, dataLength, statistics, flag(json, "statics")),
        text(json, "profile"));
  }
}
