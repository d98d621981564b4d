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
 * A condition, divided into the keys and slices that a back end seeks and a residual that is tested
 * row by row. Together they select exactly the rows that pass the condition.
 *
 * <p>A condition that is too complex gets more keys or wider slices than it needs, and stays in the
 * residual. A caller that cannot test rows, such as a DELETE, must refuse a path with a residual.
 *
 * @param keys the partitions to read, or null for all
 * @param onKeys the part of the condition that the keys enforce
 * @param onSlices the part of the condition that the slices enforce
 */
public record AccessPath(
    @Nullable List<Values> keys,
    List<Slice> slices,
    Condition onKeys,
    Condition onSlices,
    Condition residual) {

  /** Without keys, a server scans its whole token range again for each slice. */
  private static final int MAX_SCAN_SLICES = 16;

  private static final int MAX_LOOKUP_SEEKS = 100_000;

  public static AccessPath of(TableSchema schema, Condition condition) {
    KeyReduction keys = KeyReduction.of(schema, condition);
    SliceReduction slices = new SliceReduction(schema, condition);
    List<Field> keyFields = KeyAlternatives.fields(schema.partitionKey());
    // A one-column key is never null: only the empty key would read as null, and no table holds it.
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

  /**
   * If there are too many slices to seek each one, replaces them with one wide slice and a filter.
   */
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
