package io.colonnade.storage.backend.cluster.read;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.metadata.Node;
import com.datastax.oss.driver.api.core.metadata.TokenMap;
import com.datastax.oss.driver.api.core.servererrors.InvalidQueryException;
import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.backend.cluster.session.ClusterSetting;
import io.colonnade.storage.backend.cluster.session.Connection;
import io.colonnade.storage.backend.cluster.session.Page;
import io.colonnade.storage.backend.cluster.statement.RowRange;
import io.colonnade.storage.model.ring.KeyCodec;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.Slice;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.model.schema.Values;
import io.colonnade.storage.table.KeySplit;
import io.colonnade.storage.table.ScanRequest.Ends;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Looks up many keys in few requests, since a request costs both sides more than a small partition
 * does. Keys share an {@code IN} only if they have the same replicas, so its coordinator holds them
 * all and asks no more of other nodes than it would for each key alone.
 */
final class GroupedLookups {
  /** The lowest value that is usual for the guardrail {@code partition_keys_in_select}. */
  private static final int MAX_KEYS = 20;

  /** What keys must have in common to share a query: also all their columns but the last. */
  private record Shared(Set<Node> replicas, Values leading, RowRange range) {}

  private record Group(List<Values> keys, List<RowRange> ranges) {}

  private final Fetcher fetcher;
  private final TableSchema schema;
  private final Lookups lookups;
  private final Ends ends;
  private boolean refused;

  GroupedLookups(Fetcher fetcher, Selection selection, Ends ends) {
    this.fetcher = fetcher;
    this.ends = ends;
    schema = selection.schema();
    lookups = new Lookups(fetcher, selection);
  }

  /** The unsent queries for a split. */
  Iterator<Supplier<Pages>> of(KeySplit split) {
    return groups(split).stream()
        .flatMap(
            group ->
                refused || group.keys.size() == 1
                    ? oneByOne(group)
                    : Stream.<Supplier<Pages>>of(() -> new Together(group)))
        .iterator();
  }

  private List<Group> groups(KeySplit split) {
    TokenMap ring = ringIfGrouping();
    CqlIdentifier keyspace = CqlIdentifier.fromInternal(schema.keyspace());
    List<Column> columns = schema.partitionKey();
    KeyCodec codec = new KeyCodec(schema);
    Map<List<Slice>, List<RowRange>> rangesOf = new HashMap<>();
    Map<Shared, Group> open = new HashMap<>();
    List<Group> groups = new ArrayList<>();
    for (Map.Entry<Values, List<Slice>> entry : split.slices().entrySet()) {
      Values key = entry.getKey();
      if (!RingSplitter.isKey(columns, key)) {
        continue;
      }
      List<RowRange> ranges =
          rangesOf.computeIfAbsent(
              entry.getValue(), slices -> RowRange.exactly(schema.clustering(), slices));
      Set<Node> replicas =
          ring == null || ranges.size() != 1
              ? Set.of()
              : ring.getReplicas(keyspace, ByteBuffer.wrap(codec.join(key)));
      if (replicas.isEmpty()) {
        groups.add(new Group(List.of(key), ranges));
        continue;
      }
      Values leading = key.copy();
      leading.truncate(columns.size() - 1);
      Shared shared = new Shared(replicas, leading, ranges.get(0));
      Group group = open.get(shared);
      if (group == null || group.keys.size() == MAX_KEYS) {
        group = new Group(new ArrayList<>(), ranges);
        open.put(shared, group);
        groups.add(group);
      }
      group.keys.add(key);
    }
    return groups;
  }

  /**
   * Null if each key needs a request of its own: a limit on rows is for one partition, a limit on
   * reads counts requests, and ScyllaDB's tablets are not on the ring.
   */
  private @Nullable TokenMap ringIfGrouping() {
    Connection connection = fetcher.connection();
    boolean alone =
        !ends.equals(Ends.ALL_ROWS)
            || connection.settings().isSet(ClusterSetting.READS_PER_SECOND)
            || connection.isScylla();
    return alone ? null : connection.session().getMetadata().getTokenMap().orElse(null);
  }

  private Stream<Supplier<Pages>> oneByOne(Group group) {
    return group.keys.stream().flatMap(key -> lookups.of(key, group.ranges, ends).stream());
  }

  /** A group's pages. If a guardrail refuses its query, the keys are asked for one by one. */
  private final class Together implements Pages {
    private final Group group;
    private Pages pages;
    private boolean begun;

    Together(Group group) {
      this.group = group;
      pages = lookups.startAll(group.keys, group.ranges.get(0));
    }

    @Override
    public @Nullable Page next() {
      try {
        return pages.next();
      } catch (ColonnadeException e) {
        if (begun || !(e.getCause() instanceof InvalidQueryException)) {
          throw e;
        }
        refused = true;
        pages = new Lookahead(fetcher, oneByOne(group).iterator());
        return pages.next();
      } finally {
        begun = true;
      }
    }
  }
}
