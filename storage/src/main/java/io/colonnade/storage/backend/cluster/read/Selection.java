package io.colonnade.storage.backend.cluster.read;

import io.colonnade.storage.backend.cluster.statement.CqlIdentifiers;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.table.Field;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The selectors of a query apart from the partition key, with any clustering columns first. A token
 * range scan selects the key before them. A lookup does not, since it knows the key.
 *
 * @param masksKey the partition key is masked, so rows of different partitions can look alike
 */
record Selection(TableSchema schema, List<String> selectors, boolean masksKey)
    implements Serializable {
  /**
   * {@code withClustering} puts all clustering columns first, whether or not a field needs them.
   */
  static Selection of(TableSchema schema, List<Field> fields, boolean withClustering) {
    Set<String> selectors = new LinkedHashSet<>();
    // The server rejects a clustering restriction in a query that selects only per-partition
    // columns.
    boolean onlyPartitions = fields.stream().allMatch(Field::isPerPartition);
    schema.clustering().stream()
        .limit(withClustering ? Long.MAX_VALUE : onlyPartitions ? 1 : 0)
        .forEach(column -> selectors.add(CqlIdentifiers.of(column)));
    for (Field field : fields) {
      String selector = selector(field);
      if (selector != null) {
        selectors.add(selector);
      }
    }
    if (selectors.isEmpty()) {
      selectors.add(CqlIdentifiers.of(schema.partitionKey().get(0)));
    }
    return new Selection(schema, new ArrayList<>(selectors), false);
  }

  Selection withMaskedKey(boolean masked) {
    return new Selection(schema, selectors, masked);
  }

  /** The field's place among the selectors, or -1 if it comes from the partition key. */
  int indexOf(Field field) {
    return selectors.indexOf(selector(field));
  }

  /** The query up to its WHERE. */
  String cql(boolean withKey) {
    return "SELECT %s%s FROM %s"
        .formatted(
            withKey ? CqlIdentifiers.of(schema.partitionKey()) + ", " : "",
            String.join(", ", selectors),
            CqlIdentifiers.of(schema));
  }

  private static @Nullable String selector(Field field) {
    if (field instanceof Field.WriteTime time) {
      return "WRITETIME(" + CqlIdentifiers.of(time.column()) + ")";
    } else if (field instanceof Field.Ttl ttl) {
      return "TTL(" + CqlIdentifiers.of(ttl.column()) + ")";
    } else if (field instanceof Field.Value value
        && value.column().kind() != Column.Kind.PARTITION_KEY) {
      return CqlIdentifiers.of(value.column());
    }
    return null;
  }
}
