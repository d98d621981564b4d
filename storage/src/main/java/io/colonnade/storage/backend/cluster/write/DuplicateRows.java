package io.colonnade.storage.backend.cluster.write;

import io.colonnade.storage.backend.cluster.statement.Mutation;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.CqlType;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.model.schema.ValueOrder;
import io.colonnade.storage.model.schema.Values;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/**
 * Makes the last of several rows with the same key in a batch win. The rows share one timestamp, so
 * the server would otherwise keep the greater value of each cell and merge their collections.
 */
final class DuplicateRows {
  private final CqlType[] clustering;

  // Where each group of values starts in a statement that RowBinder made.
  private final int statics;
  private final int clusterings;
  private final int regulars;
  private final int end;

  DuplicateRows(TableSchema schema, RowBinder binder) {
    clustering = schema.clustering().stream().map(Column::type).toArray(CqlType[]::new);
    statics = schema.partitionKey().size();
    clusterings = statics + binder.indexes(Column.Kind.STATIC).length;
    regulars = clusterings + clustering.length;
    end = regulars + binder.indexes(Column.Kind.REGULAR).length;
  }

  /**
   * Unsets every value that a later statement sets again.
   *
   * @param timed the statements that have their own timestamp, which are left alone
   * @param staticOnly the statements that write only static values
   */
  void resolve(Mutation mutation, BitSet timed, BitSet staticOnly) {
    if (statics == clusterings && isStrictlyOrdered(mutation)) {
      return;
    }
    List<Integer> all = new ArrayList<>(mutation.size());
    for (int i = timed.nextClearBit(0); i < mutation.size(); i = timed.nextClearBit(i + 1)) {
      all.add(i);
    }
    keepLast(mutation, all, statics, clusterings);
    all.removeIf(staticOnly::get);
    all.sort((a, b) -> compare(mutation, a, b));
    int first = 0;
    for (int i = 1; i <= all.size(); i++) {
      if (i == all.size() || compare(mutation, all.get(first), all.get(i)) != 0) {
        if (i - first > 1) {
          keepLast(mutation, all.subList(first, i), regulars, end);
          dropEmptied(mutation, all.subList(first, i - 1));
        }
        first = i;
      }
    }
  }

  /** Rows that come sorted, in either direction, need no search for duplicates. */
  private boolean isStrictlyOrdered(Mutation mutation) {
    int direction = Integer.signum(compare(mutation, 0, 1));
    for (int i = 2; i < mutation.size() && direction != 0; i++) {
      if (Integer.signum(compare(mutation, i - 1, i)) != direction) {
        return false;
      }
    }
    return direction != 0;
  }

  private static void keepLast(Mutation mutation, List<Integer> statements, int from, int to) {
    for (int column = from; column < to; column++) {
      boolean taken = false;
      for (int i = statements.size() - 1; i >= 0; i--) {
        int value = mutation.start(statements.get(i)) + column;
        if (taken) {
          mutation.unset(value);
        }
        taken |= mutation.isSet(value);
      }
    }
  }

  /**
   * Drops statements with no values left, since they would still write a row marker with their own
   * TTL.
   */
  private void dropEmptied(Mutation mutation, List<Integer> statements) {
    for (int statement : statements) {
      boolean setsAny = false;
      for (int column = statics; column < end; column++) {
        boolean isKey = column >= clusterings && column < regulars;
        setsAny |= !isKey && mutation.isSet(mutation.start(statement) + column);
      }
      if (!setsAny) {
        mutation.drop(statement);
      }
    }
  }

  private int compare(Mutation mutation, int first, int second) {
    Values values = mutation.values();
    int order = 0;
    for (int i = 0; i < clustering.length && order == 0; i++) {
      int a = mutation.start(first) + clusterings + i;
      int b = mutation.start(second) + clusterings + i;
      order = ValueOrder.compare(clustering[i], values, a, values, b);
    }
    return order;
  }
}
