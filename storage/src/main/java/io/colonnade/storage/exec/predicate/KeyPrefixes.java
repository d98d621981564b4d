package io.colonnade.storage.exec.predicate;

import io.colonnade.storage.model.ring.KeyCodec;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.Slice;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.model.schema.Values;
import io.colonnade.storage.table.Field;
import io.colonnade.storage.table.KeySplit;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds the partitions and slices for the values that a join compares with a prefix of the primary
 * key: the whole partition key, whose columns must have one encoding for each value, and perhaps
 * some clustering columns.
 *
 * @param allowed the only partition keys that the query's own condition allows, or null for any
 * @param slices those that the query's own condition allows
 * @param onSlices the part of that condition which gave them
 */
public record KeyPrefixes(
    TableSchema schema, @Nullable Set<Values> allowed, List<Slice> slices, Condition onSlices)
    implements Serializable {
  /**
   * Covers every row that starts with one of the prefixes. Those that none can have are left out.
   */
  public KeySplit split(List<Datum[]> prefixes) {
    List<Column> keyColumns = schema.partitionKey();
    List<Field> clustering = KeyAlternatives.fields(schema.clustering());
    Map<Values, List<Slice>> found = new HashMap<>();
    Map<Values, List<Condition>> rows = new HashMap<>();
    for (Datum[] prefix : prefixes) {
      Values key = key(keyColumns, prefix);
      if (key == null || (allowed != null && !allowed.contains(key))) {
        continue;
      }
      List<Condition> equalities = new ArrayList<>();
      for (int i = keyColumns.size(); i < prefix.length; i++) {
        equalities.add(
            Condition.in(clustering.get(i - keyColumns.size()), ValueSet.of(List.of(prefix[i]))));
      }
      if (equalities.isEmpty()) {
        found.put(key, slices);
      } else {
        rows.computeIfAbsent(key, any -> new ArrayList<>()).add(Condition.and(equalities));
      }
    }
    rows.forEach(
        (key, choices) -> {
          Condition wanted = Condition.and(List.of(onSlices, Condition.or(choices)));
          List<Slice> own = new SliceReduction(schema, wanted).slices();
          if (!own.isEmpty()) {
            found.put(key, own);
          }
        });
    return new KeySplit(found);
  }

  private static @Nullable Values key(List<Column> columns, Datum[] prefix) {
    Values key = new Values();
    for (int i = 0; i < columns.size(); i++) {
      List<byte[]> stored = StoredValues.list(columns.get(i), ValueSet.of(List.of(prefix[i])));
      if (stored == null || stored.isEmpty()) {
        return null;
      }
      key.add(stored.get(0));
    }
    return KeyCodec.canExist(key) ? key : null;
  }
}
