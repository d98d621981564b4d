package io.colonnade.storage.differential;

import io.colonnade.storage.differential.RandomTable.Part;
import io.colonnade.storage.model.schema.ClusteringOrder;
import io.colonnade.storage.model.schema.Position;
import io.colonnade.storage.model.schema.Slice;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.model.schema.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Equalities on the first of some key columns, and perhaps a range on the next. */
record Restriction(
    List<Part> parts, List<String> equal, @Nullable Bound low, @Nullable Bound high) {
  record Bound(String literal, boolean inclusive) {}

  static Restriction all(List<Part> parts, Dice dice) {
    return new Restriction(
        parts, parts.stream().map(p -> dice.pick(p.pool())).toList(), null, null);
  }

  /** Restricts at least the first column. */
  static Restriction range(List<Part> parts, Dice dice) {
    int depth = dice.below(parts.size());
    List<String> equal = all(parts, dice).equal;
    List<String> pool = parts.get(depth).pool();
    Bound low = new Bound(dice.pick(pool), dice.oneIn(2));
    Bound high = new Bound(dice.pick(pool), dice.oneIn(2));
    return switch (dice.below(5)) {
      case 0 -> new Restriction(parts, equal.subList(0, depth + 1), null, null);
      case 1 -> new Restriction(parts, equal.subList(0, depth), low, null);
      case 2 -> new Restriction(parts, equal.subList(0, depth), null, high);
      default -> new Restriction(parts, equal.subList(0, depth), low, high);
    };
  }

  List<String> relations() {
    List<String> relations = new ArrayList<>();
    IntStream.range(0, equal.size())
        .forEach(i -> relations.add(parts.get(i).name() + " = " + equal.get(i)));
    if (low != null) {
      relations.add(ranged().name() + (low.inclusive ? " >= " : " > ") + low.literal);
    }
    if (high != null) {
      relations.add(ranged().name() + (high.inclusive ? " <= " : " < ") + high.literal);
    }
    return relations;
  }

  Values values(Oracle oracle) {
    Values values = new Values();
    for (int i = 0; i < equal.size(); i++) {
      values.add(oracle.serialize(parts.get(i).type(), equal.get(i)));
    }
    return values;
  }

  /** The one slice of a restriction on the clustering, or none if its bounds cross. */
  List<Slice> slices(Oracle oracle, TableSchema schema) {
    boolean reversed = equal.size() < parts.size() && ranged().descending();
    Position start = position(oracle, reversed ? high : low, false);
    Position end = position(oracle, reversed ? low : high, true);
    return new ClusteringOrder(schema.clustering()).compare(start, end) < 0
        ? List.of(new Slice(start, end))
        : List.of();
  }

  private Position position(Oracle oracle, @Nullable Bound bound, boolean isEnd) {
    Values prefix = values(oracle);
    if (bound == null) {
      return new Position(prefix, isEnd);
    }
    prefix.add(oracle.serialize(ranged().type(), bound.literal));
    return new Position(prefix, isEnd == bound.inclusive);
  }

  private Part ranged() {
    return parts.get(equal.size());
  }
}
