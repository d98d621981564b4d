package io.colonnade.storage.model.schema;

import java.util.List;

/** The order in which a partition stores its rows and the positions between them. */
public final class ClusteringOrder {
  public static final int BEFORE = -1;
  public static final int ROW = 0;
  public static final int AFTER = 1;

  private final CqlType[] types;
  private final boolean[] descending;

  public ClusteringOrder(List<Column> clustering) {
    types = new CqlType[clustering.size()];
    descending = new boolean[types.length];
    for (int i = 0; i < types.length; i++) {
      types[i] = clustering.get(i).type();
      descending[i] = clustering.get(i).descending();
    }
  }

  public int compareRows(Values a, Values b) {
    return compare(a, ROW, b, ROW);
  }

  public int compare(Position a, Position b) {
    return compare(a.prefix(), a.side(), b.prefix(), b.side());
  }

  /** Compares rows or positions. A side is {@link #BEFORE}, {@link #ROW} or {@link #AFTER}. */
  public int compare(Values a, int aSide, Values b, int bSide) {
    int shared = Math.min(a.size(), b.size());
    for (int i = 0; i < shared; i++) {
      int order =
          ValueOrder.compare(
              types[i], a.bytes(), a.offset(i), a.length(i), b.bytes(), b.offset(i), b.length(i));
      if (order != 0) {
        // Null comes first in either direction.
        return descending[i] && !a.isNull(i) && !b.isNull(i) ? -order : order;
      }
    }
    if (a.size() == b.size()) {
      return aSide - bSide;
    }
    return a.size() < b.size() ? aSide : -bSide;
  }
}
