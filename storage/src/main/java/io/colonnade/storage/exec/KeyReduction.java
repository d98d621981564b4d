package io.colonnade.storage.exec;

import io.colonnade.storage.ring.KeyCodec;
import io.colonnade.storage.schema.Column;
import io.colonnade.storage.schema.TableSchema;
import io.colonnade.storage.schema.Values;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Lists the partitions that a condition allows. */
final class KeyReduction {
  private KeyReduction() {}

  /**
   * The keys, each of which passes all conjuncts that test only the partition key; null if the
   * condition does not name its keys.
   */
  static @Nullable List<Values> keys(TableSchema schema, Condition condition) {
    List<Column> columns = schema.partitionKey();
    List<ValueSet[]> boxes = Boxes.of(condition, Boxes.fields(columns));
    if (boxes == null) {
      return null;
    }
    Set<Values> keys = new LinkedHashSet<>();
    for (ValueSet[] box : boxes) {
      List<Values> prefixes = List.of(new Values());
      for (int i = 0; i < box.length; i++) {
        List<byte[]> values = StoredValues.list(columns.get(i), box[i]);
        if (values == null || Boxes.isTooLarge(prefixes, values)) {
          return null;
        }
        prefixes = Boxes.extend(prefixes, values);
      }
      keys.addAll(prefixes);
    }
    return keys.stream().filter(KeyCodec::canExist).toList();
  }
}
