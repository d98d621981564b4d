package io.colonnade.storage.model.schema;

import java.io.Serializable;

/**
 * A gap between rows of a partition: just before, or just after, all rows whose clustering starts
 * with a prefix. "Before" is in stored order, which a descending column reverses.
 */
public record Position(Values prefix, boolean after) implements Serializable {
  public static final Position FIRST = new Position(new Values(), false);
  public static final Position LAST = new Position(new Values(), true);

  /** This position's side, as {@link ClusteringOrder} expects it. */
  public int side() {
    return after ? ClusteringOrder.AFTER : ClusteringOrder.BEFORE;
  }
}
