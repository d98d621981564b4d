package io.colonnade.storage.backend.snapshot.definition;

import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.model.schema.TableSchema.Dropped;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Combines what several sources say of dropped columns. A drop counts if any source has it. */
final class DroppedColumns {
  private DroppedColumns() {}

  /** The latest drop of each column. Of two at the same time, the one in the second list wins. */
  static List<Dropped> latest(List<Dropped> first, List<Dropped> second) {
    Map<String, Dropped> latest = new LinkedHashMap<>();
    Stream.concat(first.stream(), second.stream())
        .forEach(
            drop ->
                latest.merge(
                    drop.column().name(), drop, (a, b) -> a.timestamp() > b.timestamp() ? a : b));
    return List.copyOf(latest.values());
  }

  static TableSchema replace(TableSchema schema, List<Dropped> drops) {
    return new TableSchema(
        schema.keyspace(),
        schema.name(),
        schema.columns(),
        schema.layout(),
        drops,
        schema.options(),
        schema.role(),
        schema.masks());
  }
}
