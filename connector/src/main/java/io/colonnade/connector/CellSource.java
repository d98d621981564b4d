package io.colonnade.connector;

import io.colonnade.connector.address.TableAddress;
import io.colonnade.connector.address.TableSite;
import io.colonnade.connector.ddl.TableDefinition;
import io.colonnade.connector.options.ReadOptions;
import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.backend.cluster.session.ClusterSetting;
import io.colonnade.storage.copy.CopiedKeys;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.table.ScanRequest;
import io.colonnade.storage.table.Splitting;
import io.colonnade.storage.table.TableSnapshot;
import io.colonnade.storage.table.WriteRequest;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;

/** A pinned table whose raw cells are to be written somewhere else. */
record CellSource(TableAddress address, TableSnapshot table) {
  static CellSource pin(TableAddress address) {
    return new CellSource(address, address.require().pin());
  }

  TableSchema schema() {
    return table.schema();
  }

  int parallelism() {
    return address.session().spark().sparkContext().defaultParallelism();
  }

  ScanRequest scan(CopiedKeys copied) {
    ReadOptions read =
        ReadOptions.of(address.options(), Set.of(), address.session().zone(), Instant.now());
    return copied.request(
        Objects.requireNonNullElse(read.asOf(), table.ttlInstant()),
        new Splitting(parallelism(), read.splitSize(), read.splitCount(), 0, false, true));
  }

  /** A write of raw cells to the columns of {@code written}. */
  WriteRequest request(TableSchema written) {
    return new WriteRequest(
        written.columns(), false, true, false, false, parallelism(), null, false);
  }

  /** The definition of a new table like this one. */
  TableSchema schemaAt(TableSite site) {
    return TableDefinition.like(schema(), site.keyspace(), site.name(), Map.of());
  }

  /** The column masks that a copy must have, unless the settings of {@code place} drop them. */
  Map<String, String> masksToKeep(TableAddress place) {
    return isSet(ClusterSetting.DROP_MASKS, place) ? Map.of() : schema().masks();
  }

  void requireMasks(Map<String, String> needed, Map<String, String> present, String target) {
    List<String> bare =
        needed.keySet().stream().filter(name -> !present.containsKey(name)).sorted().toList();
    if (!bare.isEmpty()) {
      throw new ColonnadeException(
          ("Cannot copy %s into %s: the source masks %s, which any reader of the copy would see in the"
                  + " clear. Copy into a cluster's table that is new or masked, or set %s=true")
              .formatted(
                  schema().qualifiedName(),
                  target,
                  String.join(", ", bare),
                  ClusterSetting.DROP_MASKS.key()));
    }
  }

  /** The session is read too, since the options of a store include no cluster settings. */
  static boolean isSet(ClusterSetting flag, TableAddress place) {
    Map<String, String> given = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    given.put(flag.key(), place.session().settings().get(flag.key(), "false"));
    given.putAll(place.options().cluster());
    return Boolean.parseBoolean(given.get(flag.key()));
  }
}
