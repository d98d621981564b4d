package io.colonnade.storage.exec.predicate;

import io.colonnade.storage.model.schema.Position;
import io.colonnade.storage.model.schema.Slice;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.model.schema.Values;
import io.colonnade.storage.table.Field;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A condition, divided into what a back end finds by seeking and what must be tested row by row.
 * The rows of the keys and slices that pass the residual are exactly those that pass the whole. A
 * condition that is too intricate gets more keys or wider slices, and stays in the residual. So
 * whoever cannot test rows, as a DELETE cannot, must refuse a path that has one.
 *
 * @param keys the partitions to read; null for all
 * @param onKeys the part that the keys settle
 * @param onSlices the part that the slices settle
 */
public record AccessPath(
    @Nullable List<Values> keys,
    List<Slice> slices,
    Condition onKeys,
    Condition onSlices,
    Condition residual) {

  /** A server reads its whole range of partitions again for each slice. */
  private static final int MAX_SCAN_SLICES = 16;

  private static final int MAX_LOOKUP_SEEKS = 100_000;

  public static AccessPath of(TableSchema schema, Condition condition) {
    KeyReduction keys = KeyReduction.of(schema, condition);
    SliceReduction slices = new SliceReduction(schema, condition);
    List<Field> keyFields = KeyAlternatives.fields(schema.partitionKey());
    // No table holds the empty key, which alone would read as null.
    Condition certain =
        keyFields.size() == 1
            ? Condition.in(keyFields.get(0), ValueSet.NOT_NULL)
            : Condition.always();
    List<Condition> onKeys = new ArrayList<>();
    List<Condition> onSlices = new ArrayList<>();
    List<Condition> residual = new ArrayList<>();
    for (Condition conjunct : condition.conjuncts()) {
      if (keys.enforces(conjunct)) {
        onKeys.add(conjunct);
      } else if (slices.enforces(conjunct)) {
        onSlices.add(conjunct);
      } else if (!conjunct.equals(certain)) {
        residual.add(conjunct);
      }
    }
    return new AccessPath(
        keys.keys(),
        slices.slices(),
        Condition.and(onKeys),
        Condition.and(onSlices),
        Condition.and(residual));
  }

  /** Whether no row can pass. */
  public boolean isEmpty() {
    return slices.isEmpty() || (keys != null && keys.isEmpty());
  }

  public boolean isSingleKey() {
    return keys != null && keys.size() == 1;
  }

  public boolean isSliced() {
    return !slices.equals(Slice.ALL);
  }

  /** This path, or one that filters a single wide slice if there are too many to seek each. */
  public AccessPath withFewSeeks() {
    int most = keys == null ? 0 : MAX_LOOKUP_SEEKS / Math.max(1, keys.size());
    if (slices.size() <= Math.max(most, MAX_SCAN_SLICES)) {
      return this;
    }
    Position start = slices.get(0).start();
    Position end = slices.get(slices.size() - 1).end();
    Condition tested = Condition.and(List.of(onSlices, residual));
    return new AccessPath(keys, List.of(new Slice(start, end)), onKeys, Condition.always(), tested);
  }
}
