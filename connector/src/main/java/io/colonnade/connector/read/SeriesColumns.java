package io.colonnade.connector.read;

import io.colonnade.storage.exec.StoredOrder;
import io.colonnade.storage.exec.operator.Aggregation.Group;
import io.colonnade.storage.exec.operator.TimeBucket;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.table.Field;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How the columns of a scan behave along its rows, if each partition's rows are adjacent, in one
 * task, and in clustering order.
 *
 * @param keyColumns how many columns tell partitions apart, which is none if only one is read
 * @param trends by position in the output. A column of which nothing is known has none
 */
public record SeriesColumns(int keyColumns, Map<Integer, Trend> trends) {
  /** What a column is to a partition. */
  public enum Role {
    KEY,
    CONSTANT,
    CLUSTERING,
    /** Moves one way only, but may repeat a value while the clustering goes on. */
    MONOTONIC
  }

  /**
   * How a value behaves within a partition. A null counts as the lowest value.
   *
   * @param position the index in the partition key, or else how many leading clustering columns
   *     must be equal for the value to move one way only
   */
  public record Trend(Role role, int position, boolean descending) {
    public static final Trend CONSTANT = new Trend(Role.CONSTANT, 0, false);
    public static final Trend RISING = new Trend(Role.MONOTONIC, 0, false);

    public boolean isConstant() {
      return role == Role.KEY || role == Role.CONSTANT;
    }

    /** The trend of a function of this value that never falls as the value rises. */
    public Trend derived() {
      return isConstant() ? CONSTANT : new Trend(Role.MONOTONIC, position, descending);
    }

    public Trend reversed() {
      return isConstant() ? this : new Trend(role, position, !descending);
    }
  }

  /** Describes some fields or their time buckets, or gives null if they lack the partition key. */
  static @Nullable SeriesColumns of(ScanSource source, List<Group> output, boolean singleKey) {
    TableSchema schema = source.table().schema();
    List<Column> key = singleKey ? List.of() : schema.partitionKey();
    List<Field> keyFields = key.stream().<Field>map(Field.Value::new).toList();
    List<Column> clustering = StoredOrder.orderedClustering(schema);
    List<Field> clusteringFields = clustering.stream().<Field>map(Field.Value::new).toList();
    Map<Integer, Trend> trends = new HashMap<>();
    for (int i = 0; i < output.size(); i++) {
      Field field = output.get(i).field();
      TimeBucket bucket = output.get(i).bucket();
      int position = clusteringFields.indexOf(field);
      if (source.table().maskedColumns().contains(field.name())) {
        continue;
      }
      if (bucket == null && keyFields.contains(field)) {
        trends.put(i, new Trend(Role.KEY, keyFields.indexOf(field), false));
      } else if (field.isPerPartition()) {
        trends.put(i, Trend.CONSTANT);
      } else if (position >= 0 && (bucket == null || bucket.isMonotonic())) {
        Trend stored = new Trend(Role.CLUSTERING, position, clustering.get(position).descending());
        trends.put(i, bucket == null ? stored : stored.derived());
      }
    }
    boolean keyed =
        key.stream().allMatch(column -> StoredOrder.hasUniqueEncoding(column.type()))
            && keyFields.stream().allMatch(field -> output.contains(new Group(field, null)));
    return keyed ? new SeriesColumns(key.size(), trends) : null;
  }

  static List<Group> plain(List<Field> fields) {
    return fields.stream().map(field -> new Group(field, null)).toList();
  }
}
