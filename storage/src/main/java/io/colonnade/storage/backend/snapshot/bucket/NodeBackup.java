package io.colonnade.storage.backend.snapshot.bucket;

import io.colonnade.storage.backend.snapshot.ownership.RingNode;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What one node saved in a backup.
 *
 * @param node its name and its place in the ring, as far as the tool recorded that
 * @param view the nodes of its data centre, or empty if the tool does not list them
 * @param keyspaces the saved tables, by keyspace and name
 * @param script reads the saved CQL that defines a keyspace, if there is any
 */
public record NodeBackup(
    RingNode node,
    Instant time,
    List<RingNode> view,
    Map<String, Map<String, SavedTable>> keyspaces,
    Function<String, @Nullable String> script) {

  public @Nullable SavedTable table(String keyspace, String table) {
    return keyspaces.getOrDefault(keyspace, Map.of()).get(table);
  }
}
