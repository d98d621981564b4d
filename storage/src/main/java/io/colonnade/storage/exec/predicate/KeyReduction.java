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
 * The partition keys that a condition allows.
 *
 * @param keys null if the condition does not limit the key to a list of values
 */
record KeyReduction(@Nullable List<Values> keys, KeyAlternatives alternatives) {

  static KeyReduction of(TableSchema schema, Condition condition) {
    List<Column> columns = schema.partitionKey();
    KeyAlternatives alternatives = KeyAlternatives.of(condition, KeyAlternatives.fields(columns));
    List<Values> keys = list(columns, alternatives, ReductionBudget.forListing(condition));
    if (keys == null && alternatives.list().size() > 1) {
      alternatives = KeyAlternatives.single(condition, KeyAlternatives.fields(columns));
      keys = list(columns, alternatives, ReductionBudget.forListing(condition));
    }
    return new KeyReduction(keys, alternatives);
  }

  /** Whether every one of the keys passes this conjunct of the condition. */
  boolean enforces(Condition conjunct) {
    return keys != null && alternatives.enforces(conjunct);
  }

  private static @Nullable List<Values> list(
      List<Column> columns, KeyAlternatives alternatives, ReductionBudget budget) {
    Set<Values> keys = new LinkedHashSet<>();
    for (ValueSet[] alternative : alternatives.list()) {
      List<Values> prefixes = List.of(new Values());
      for (int i = 0; i < alternative.length; i++) {
        List<byte[]> values = StoredValues.list(columns.get(i), alternative[i]);
        if (values == null
            || KeyAlternatives.isTooLarge(prefixes, values)
            || !budget.trySpend(
                alternative[i].cuts().size() + (long) prefixes.size() * values.size())) {
          return null;
        }
        prefixes = KeyAlternatives.extend(prefixes, values);
      }
      keys.addAll(prefixes);
    }
    return keys.stream().filter(KeyCodec::canExist).toList();
  }
}
