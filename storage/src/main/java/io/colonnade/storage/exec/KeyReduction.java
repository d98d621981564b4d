package io.colonnade.storage.exec;

import io.colonnade.storage.ring.KeyCodec;
import io.colonnade.storage.schema.Column;
import io.colonnade.storage.schema.TableSchema;
import io.colonnade.storage.schema.Values;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The partitions that a condition allows.
 *
 * @param keys null if the condition does not name its keys
 */
record KeyReduction(@Nullable List<Values> keys, Boxes boxes) {

  static KeyReduction of(TableSchema schema, Condition condition) {
    List<Column> columns = schema.partitionKey();
    Boxes boxes = Boxes.of(condition, Boxes.fields(columns));
    List<Values> keys = list(columns, boxes, Budget.forListing(condition));
    if (keys == null && boxes.list().size() > 1) {
      boxes = Boxes.single(condition, Boxes.fields(columns));
      keys = list(columns, boxes, Budget.forListing(condition));
    }
    return new KeyReduction(keys, boxes);
  }

  /** Whether each of the keys passes this one of the condition's conjuncts. */
  boolean settles(Condition conjunct) {
    return keys != null && boxes.settles(conjunct);
  }

  private static @Nullable List<Values> list(List<Column> columns, Boxes boxes, Budget budget) {
    Set<Values> keys = new LinkedHashSet<>();
    for (ValueSet[] box : boxes.list()) {
      List<Values> prefixes = List.of(new Values());
      for (int i = 0; i < box.length; i++) {
        List<byte[]> values = StoredValues.list(columns.get(i), box[i]);
        if (values == null
            || Boxes.isTooLarge(prefixes, values)
            || !budget.trySpend(box[i].cuts().size() + (long) prefixes.size() * values.size())) {
          return null;
        }
        prefixes = Boxes.extend(prefixes, values);
      }
      keys.addAll(prefixes);
    }
    return keys.stream().filter(KeyCodec::canExist).toList();
  }
}
