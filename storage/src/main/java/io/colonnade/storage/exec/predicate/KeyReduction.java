package io.colonnade.storage.exec.predicate;

import io.colonnade.storage.model.ring.KeyCodec;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.model.schema.Values;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The partitions that a condition allows.
 *
 * @param keys null if the condition does not name its keys
 */
record KeyReduction(@Nullable List<Values> keys, KeyAlternatives boxes) {

  static KeyReduction of(TableSchema schema, Condition condition) {
    List<Column> columns = schema.partitionKey();
    KeyAlternatives boxes = KeyAlternatives.of(condition, KeyAlternatives.fields(columns));
    List<Values> keys = list(columns, boxes, ReductionBudget.forListing(condition));
    if (keys == null && boxes.list().size() > 1) {
      boxes = KeyAlternatives.single(condition, KeyAlternatives.fields(columns));
      keys = list(columns, boxes, ReductionBudget.forListing(condition));
    }
    return new KeyReduction(keys, boxes);
  }

  /** Whether each of the keys passes this one of the condition's conjuncts. */
  boolean settles(Condition conjunct) {
    return keys != null && boxes.settles(conjunct);
  }

  private static @Nullable List<Values> list(
      List<Column> columns, KeyAlternatives boxes, ReductionBudget budget) {
    Set<Values> keys = new LinkedHashSet<>();
    for (ValueSet[] box : boxes.list()) {
      List<Values> prefixes = List.of(new Values());
      for (int i = 0; i < box.length; i++) {
        List<byte[]> values = StoredValues.list(columns.get(i), box[i]);
        if (values == null
            || KeyAlternatives.isTooLarge(prefixes, values)
            || !budget.trySpend(box[i].cuts().size() + (long) prefixes.size() * values.size())) {
          return null;
        }
        prefixes = KeyAlternatives.extend(prefixes, values);
      }
      keys.addAll(prefixes);
    }
    return keys.stream().filter(KeyCodec::canExist).toList();
  }
}
