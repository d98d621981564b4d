package io.colonnade.storage.exec.predicate;

import io.colonnade.storage.exec.predicate.StoredValues.Bound;
import io.colonnade.storage.exec.predicate.ValueSet.Cut;
import io.colonnade.storage.exec.predicate.ValueSet.Range;
import io.colonnade.storage.model.schema.ClusteringOrder;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.Position;
import io.colonnade.storage.model.schema.ScalarType;
import io.colonnade.storage.model.schema.Slice;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.model.schema.Values;
import io.colonnade.storage.table.Field;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the clustering slices that a condition allows, and which of its conjuncts they enforce. */
public final class SliceReduction {
  private final TableSchema schema;
  private final List<Column> columns;

  /** The clustering columns, then the times in those that are timeuuids. */
  private final List<Field> fields;

  private final Set<Field> enforced;
  private final KeyAlternatives alternatives;
  private final List<Slice> slices;

  SliceReduction(TableSchema schema, Condition condition) {
    this.schema = schema;
    columns = schema.clustering();
    fields = new ArrayList<>(KeyAlternatives.fields(columns));
    for (Column column : columns) {
      if (column.type() == ScalarType.TIMEUUID) {
        fields.add(new Field.UuidTime(new Field.Value(column)));
      }
    }
    enforced = new HashSet<>(fields);
    KeyAlternatives all = KeyAlternatives.of(condition, fields);
    List<Slice> found = new ArrayList<>();
    if (addWithin(ReductionBudget.forListing(condition), all, found)) {
      alternatives = all;
    } else {
      alternatives = KeyAlternatives.single(condition, fields);
      found.clear();
      enforced.addAll(fields);
      addSlices(alternatives.list().get(0), found);
    }
    slices = merge(found);
    if (slices.equals(Slice.ALL) && schema.hasStatics()) {
      // Reading a whole partition can also return its static-only row, whose clustering is null.
      enforced.clear();
    }
  }

  /** Whether a row may lack its last clustering values, as in a table made through Thrift. */
  public static boolean hasShortRows(TableSchema schema) {
    return schema.layout() != TableSchema.Layout.CQL && schema.clustering().size() > 1;
  }

  /** The slices, which are sorted, disjoint and not empty. */
  List<Slice> slices() {
    return slices;
  }

  /** Whether every row in the slices passes this conjunct of the condition. */
  boolean enforces(Condition conjunct) {
    return alternatives.enforces(conjunct) && enforced.containsAll(conjunct.tested());
  }

  /** Adds the slices of all alternatives. Returns false if the budget runs out. */
  private boolean addWithin(ReductionBudget budget, KeyAlternatives all, List<Slice> found) {
    for (ValueSet[] alternative : all.list()) {
      if (!budget.trySpend(KeyAlternatives.cuts(alternative) + addSlices(alternative, found))) {
        return false;
      }
    }
    return true;
  }

  /** Adds one alternative's slices, and returns how many prefixes and slices that took. */
  private long addSlices(ValueSet[] alternative, List<Slice> found) {
    int before = found.size();
    long made = 0;
    List<Values> prefixes = List.of(new Values());
    int next = 0;
    for (; next < columns.size(); next++) {
      List<byte[]> values = StoredValues.list(columns.get(next), alternative[next]);
      if (values == null || KeyAlternatives.isTooLarge(prefixes, values)) {
        break;
      }
      made += prefixes.size();
      prefixes = KeyAlternatives.extend(prefixes, values);
    }
    int sliced = next < columns.size() ? orderedField(next) : -1;
    if (sliced >= 0 && canSlice(alternative[sliced], prefixes)) {
      for (Range range : alternative[sliced].ranges()) {
        addRange(next, fields.get(sliced), range, prefixes, found);
      }
      // A timeuuid whose time is in a range is not null, but may fail other tests.
      next += sliced == next || alternative[next].equals(ValueSet.NOT_NULL) ? 1 : 0;
    } else {
      sliced = -1;
      for (Values prefix : prefixes) {
        found.add(new Slice(new Position(prefix, false), new Position(prefix, true)));
      }
    }
    for (; next < alternative.length; next++) {
      if (next != sliced && !alternative[next].equals(ValueSet.ALL)) {
        enforced.remove(fields.get(next));
      }
    }
    return made + found.size() - before;
  }

  /** The index of the field whose order is that in which a column is stored, or -1. */
  private int orderedField(int index) {
    Column column = columns.get(index);
    return StoredValues.keepsOrder(column.type())
        ? index
        : fields.indexOf(new Field.UuidTime(new Field.Value(column)));
  }

  private static boolean canSlice(ValueSet values, List<Values> prefixes) {
    return !values.hasNull()
        && !values.cuts().isEmpty()
        && !KeyAlternatives.isTooLarge(prefixes, values.ranges());
  }

  private void addRange(
      int index, Field tested, Range range, List<Values> prefixes, List<Slice> found) {
    Column column = columns.get(index);
    ScalarType type = (ScalarType) column.type();
    Bound low = range.low() == null ? StoredValues.lowest(type) : bound(index, range.low());
    Bound high = range.high() == null ? null : bound(index, range.high());
    boolean descending = column.descending();
    if (index > 0 && hasShortRows(schema) && (descending ? high : low) == null) {
      enforced.remove(tested);
    }
    for (Values prefix : prefixes) {
      Position lower = position(prefix, low, false, descending);
      Position upper = position(prefix, high, true, descending);
      found.add(descending ? new Slice(upper, lower) : new Slice(lower, upper));
    }
  }

  private @Nullable Bound bound(int index, Cut cut) {
    Bound bound = StoredValues.bound((ScalarType) columns.get(index).type(), cut);
    if (bound == null) {
      enforced.remove(fields.get(index));
    }
    return bound;
  }

  private static Position position(
      Values prefix, @Nullable Bound bound, boolean upper, boolean descending) {
    return bound == null
        ? new Position(prefix, upper != descending)
        : new Position(KeyAlternatives.extend(prefix, bound.value()), bound.after() != descending);
  }

  private List<Slice> merge(List<Slice> found) {
    Comparator<Position> order = new ClusteringOrder(columns)::compare;
    found.removeIf(slice -> order.compare(slice.start(), slice.end()) >= 0);
    found.sort(Comparator.comparing(Slice::start, order));
    List<Slice> merged = new ArrayList<>();
    for (Slice slice : found) {
      int last = merged.size() - 1;
      if (last < 0 || order.compare(merged.get(last).end(), slice.start()) < 0) {
        merged.add(slice);
      } else if (order.compare(merged.get(last).end(), slice.end()) < 0) {
        merged.set(last, new Slice(merged.get(last).start(), slice.end()));
      }
    }
    return List.copyOf(merged);
  }
}
