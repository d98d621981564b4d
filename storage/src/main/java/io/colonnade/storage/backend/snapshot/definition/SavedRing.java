package io.colonnade.storage.backend.snapshot.definition;

import io.colonnade.storage.backend.snapshot.ownership.RingNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The ring as one node knew it, from its {@code system.local} and {@code system.peers}. */
public record SavedRing(RingNode self, List<RingNode> peers) {
  public static final String KEYSPACE = "system";

  /** Null if the node's files do not tell its tokens. */
  public static @Nullable SavedRing read(SystemTables tables) {
    for (SystemRow local :
        tables.rows(
            KEYSPACE,
            "local",
            "local",
            "broadcast_address",
            "host_id",
            "data_center",
            "rack",
            "tokens")) {
      if (!local.list("tokens").isEmpty()) {
        String address = local.optional("broadcast_address");
        return new SavedRing(
            node(
                address != null
                    ? address
                    : Objects.requireNonNullElse(local.optional("host_id"), local.source()),
                local),
            peers(tables));
      }
    }
    return null;
  }

  /** The node and its peers. */
  public List<RingNode> members() {
    List<RingNode> members = new ArrayList<>(peers);
    members.add(self);
    return members;
  }

  /**
   * Cassandra 4 and later keep both tables, but only the newer tells apart nodes on one address.
   */
  private static List<RingNode> peers(SystemTables tables) {
    List<SystemRow> rows = tables.rows(KEYSPACE, "peers_v2", null, "data_center", "rack", "tokens");
    if (rows.isEmpty()) {
      rows = tables.rows(KEYSPACE, "peers", null, "data_center", "rack", "tokens");
    }
    return rows.stream()
        .map(row -> node(row.text("key"), row))
        .filter(peer -> !peer.tokens().isEmpty())
        .toList();
  }

  private static RingNode node(String name, SystemRow row) {
    return new RingNode(
        name, row.optional("data_center"), row.optional("rack"), row.list("tokens"));
  }
}
