package io.colonnade.storage.backend.cluster.read;

import com.datastax.oss.driver.api.core.ConsistencyLevel;
import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.cql.AsyncResultSet;
import com.datastax.oss.driver.api.core.cql.BoundStatement;
import com.datastax.oss.driver.api.core.cql.BoundStatementBuilder;
import com.datastax.oss.driver.api.core.servererrors.QueryValidationException;
import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.backend.cluster.metadata.DefinitionCheck;
import io.colonnade.storage.backend.cluster.session.ClusterSetting;
import io.colonnade.storage.backend.cluster.session.ClusterSettings;
import io.colonnade.storage.backend.cluster.session.Connection;
import io.colonnade.storage.backend.cluster.session.DriverErrors;
import io.colonnade.storage.backend.cluster.session.Page;
import io.colonnade.storage.backend.cluster.session.PageCodec;
import io.colonnade.storage.backend.cluster.session.Throttle;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.model.schema.Values;
import io.colonnade.storage.table.Counters;
import java.nio.ByteBuffer;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;

/**
 * Runs the queries of one task, and prefetches one page of each. A page that fails is requested
 * again with the same paging state, so no row is repeated or skipped.
 */
public final class Fetcher {
  private final Connection connection;
  private final DefinitionCheck check;
  private final Counters counters;
  private final CqlIdentifier keyspace;
  private final String action;
  private final ConsistencyLevel consistency;
  private final int nowSeconds;
  private final PageSize pageSize;
  private final Throttle requests;
  private final Throttle bytes;

  /** How many more rows the reader expects to need. Nothing is prefetched beyond them. */
  private long wanted;

  public Fetcher(
      Connection connection, ClusterScan scan, DefinitionCheck check, Counters counters) {
    this(
        connection,
        scan,
        check,
        connection.settings().consistency(ClusterSetting.READ_CONSISTENCY),
        scan.nowSeconds(),
        counters);
  }

  Fetcher(
      Connection connection,
      ClusterScan scan,
      DefinitionCheck check,
      ConsistencyLevel consistency,
      int now,
      Counters counters) {
    ClusterSettings settings = connection.settings();
    TableSchema schema = scan.selection().schema();
    this.connection = connection;
    this.check = check;
    this.counters = counters;
    keyspace = CqlIdentifier.fromInternal(schema.keyspace());
    action = "read " + schema.qualifiedName();
    this.consistency = consistency;
    nowSeconds = connection.canSetNow() ? now : BoundStatement.NO_NOW_IN_SECONDS;
    pageSize = new PageSize(settings.positive(ClusterSetting.PAGE_ROWS), schema);
    requests = new Throttle(settings.limit(ClusterSetting.READS_PER_SECOND), scan.tasks());
    bytes =
        new Throttle(
            settings.limit(ClusterSetting.READ_THROUGHPUT) * Throttle.MEGABYTE, scan.tasks());
    wanted = scan.rowsPerSplit();
  }

  Connection connection() {
    return connection;
  }

  /** How many rows to request now. */
  int rowsAhead() {
    return wanted > 0 ? (int) Math.min(wanted, pageSize.rows()) : pageSize.rows();
  }

  /** Prepares a statement and binds the values in order. The caller adds the routing. */
  BoundStatementBuilder bind(String cql, Values... groups) {
    BoundStatementBuilder statement;
    try {
      statement = connection.prepare(action, cql).boundStatementBuilder();
    } catch (ColonnadeException e) {
      explain(e.getCause());
      throw e;
    }
    int variable = 0;
    for (Values values : groups) {
      for (int i = 0; i < values.size(); i++) {
        statement = statement.setBytesUnsafe(variable++, ByteBuffer.wrap(values.get(i)));
      }
    }
    return statement
        .setRoutingKeyspace(keyspace)
        .setConsistencyLevel(consistency)
        .setNowInSeconds(nowSeconds);
  }

  /**
   * Sends a query. {@code key} is the partition key if the query does not select it, and otherwise
   * null.
   */
  Pages start(BoundStatement statement, @Nullable Values key) {
    return new Query(statement, key);
  }

  private void explain(@Nullable Throwable failure) {
    // The driver reports a statement that it cannot prepare again as an illegal state.
    if (failure instanceof QueryValidationException || failure instanceof IllegalStateException) {
      check.afterRefusal();
    }
  }

  private final class Query implements Pages {
    private final @Nullable Values key;

    /** The statement with the next page's paging state, or null after the last page. */
    private @Nullable BoundStatement statement;

    private @Nullable CompletableFuture<AsyncResultSet> pending;
    private int askedRows;

    Query(BoundStatement statement, @Nullable Values key) {
      this.statement = statement;
      this.key = key;
      pending = send(statement);
    }

    @Override
    public @Nullable Page next() {
      BoundStatement current = statement;
      if (current == null) {
        return null;
      }
      AsyncResultSet result = await(current);
      check.beforeDecoding();
      Page page = PageCodec.page(result, key);
      pageSize.observe(page);
      counters.add(Counters.Kind.BYTES_READ, page.end());
      bytes.spend(page.end());
      boolean satisfied = wanted > 0 && wanted <= page.rows();
      wanted -= page.rows();
      // Only a missing paging state ends a query: short and empty pages are legal.
      ByteBuffer state = result.getExecutionInfo().getPagingState();
      statement = state == null ? null : current.setPagingState(state);
      pending = statement == null || satisfied ? null : send(statement);
      return page;
    }

    private AsyncResultSet await(BoundStatement current) {
      int failures = 0;
      while (true) {
        try {
          return (pending == null ? send(current) : pending).get();
        } catch (InterruptedException e) {
          throw Connection.interrupted(e);
        } catch (ExecutionException e) {
          Throwable failure = e.getCause() == null ? e : e.getCause();
          if (!DriverErrors.needsSmallerPage(failure)) {
            explain(failure);
            connection.backOff(
                action, ClusterSetting.READ_CONSISTENCY, failure, ++failures, System.nanoTime());
          } else if (askedRows == 1) {
            throw DriverErrors.of(action, failure);
          }
          pending = null;
          pageSize.shrink(askedRows);
          counters.add(Counters.Kind.RETRIES, 1);
        }
      }
    }

    private CompletableFuture<AsyncResultSet> send(BoundStatement next) {
      requests.spend(1);
      counters.add(Counters.Kind.REQUESTS, 1);
      askedRows = rowsAhead();
      return connection.session().executeAsync(next.setPageSize(askedRows)).toCompletableFuture();
    }
  }
}
