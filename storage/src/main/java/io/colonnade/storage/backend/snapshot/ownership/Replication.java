package io.colonnade.storage.backend.snapshot.ownership;

import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A keyspace's replication.
 *
 * @param factors by data centre, or under {@code replication_factor} for all
 * @param tablets whether ScyllaDB's tablets place the data, so that the nodes' tokens mean nothing
 */
public record Replication(Strategy strategy, Map<String, Factor> factors, boolean tablets) {
  /** For a keyspace whose definition is not known. A read then needs every node. */
  public static final Replication UNKNOWN = new Replication(Strategy.UNKNOWN, Map.of(), false);

  private static final String DEFAULT_FACTOR = "replication_factor";
  private static final Pattern FACTOR = Pattern.compile("(\\d{1,6})(?:/(\\d{1,6}))?");

  /** The server's replication strategies. */
  public enum Strategy {
    SIMPLE,
    NETWORK_TOPOLOGY,
    LOCAL,
    EVERYWHERE,
    UNKNOWN
  }

  /** A number of replicas, of which the transient ones keep only data that is not yet repaired. */
  public record Factor(int all, int transients) {
    int full() {
      return all - transients;
    }
  }

  /** Takes the {@code replication} map of a keyspace, with its {@code class}. */
  public static Replication of(Map<String, String> options) {
    String name = options.getOrDefault("class", "");
    Strategy strategy =
        switch (name.substring(name.lastIndexOf('.') + 1)) {
          case "SimpleStrategy" -> Strategy.SIMPLE;
          case "NetworkTopologyStrategy" -> Strategy.NETWORK_TOPOLOGY;
          case "LocalStrategy" -> Strategy.LOCAL;
          case "EverywhereStrategy" -> Strategy.EVERYWHERE;
          default -> Strategy.UNKNOWN;
        };
    if (strategy != Strategy.SIMPLE && strategy != Strategy.NETWORK_TOPOLOGY) {
      return new Replication(strategy, Map.of(), false);
    }
    Map<String, Factor> factors = new HashMap<>();
    for (Map.Entry<String, String> option : options.entrySet()) {
      String key = option.getKey();
      if (strategy == Strategy.SIMPLE ? key.equals(DEFAULT_FACTOR) : !key.equals("class")) {
        Matcher factor = FACTOR.matcher(option.getValue().strip());
        if (!factor.matches()) {
          // ScyllaDB takes a list of racks here, for tablets.
          return UNKNOWN;
        }
        int transients = factor.group(2) == null ? 0 : Integer.parseInt(factor.group(2));
        factors.put(key, new Factor(Integer.parseInt(factor.group(1)), transients));
      }
    }
    return factors.isEmpty() ? UNKNOWN : new Replication(strategy, Map.copyOf(factors), false);
  }

  public Replication withTablets() {
    return new Replication(strategy, factors, true);
  }

  /** The factor of a data centre of so many nodes. Where it is not known, the least it can be. */
  Factor factor(@Nullable String dataCenter, int nodes) {
    Factor general = factors.getOrDefault(DEFAULT_FACTOR, new Factor(0, 0));
    return switch (strategy) {
      case SIMPLE -> general;
      case NETWORK_TOPOLOGY ->
          dataCenter == null ? new Factor(1, 0) : factors.getOrDefault(dataCenter, general);
      case EVERYWHERE -> new Factor(nodes, 0);
      case LOCAL, UNKNOWN -> new Factor(1, 0);
    };
  }

  /** Whether nodes of this data centre may hold the keyspace. */
  boolean reaches(@Nullable String dataCenter) {
    return factor(dataCenter, 1).all() > 0;
  }
}
