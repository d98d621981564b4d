package io.colonnade.storage.backend.cluster;

import com.datastax.oss.driver.api.core.ConsistencyLevel;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.servererrors.QueryValidationException;
import com.datastax.oss.driver.api.core.servererrors.UnauthorizedException;
import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.backend.cluster.metadata.ColumnMasks;
import io.colonnade.storage.backend.cluster.metadata.SystemSchemaQueries.Definition;
import io.colonnade.storage.backend.cluster.read.CellFields;
import io.colonnade.storage.backend.cluster.session.ClusterSetting;
import io.colonnade.storage.backend.cluster.session.Connection;
import io.colonnade.storage.backend.cluster.session.Thrift;
import io.colonnade.storage.backend.cluster.statement.CqlIdentifiers;
import io.colonnade.storage.backend.cluster.write.ClusterWrite;
import io.colonnade.storage.backend.cluster.write.VisibleTtls;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.table.CellCopy;
import io.colonnade.storage.table.CellReader;
import io.colonnade.storage.table.CellWriter;
import io.colonnade.storage.table.Counters;
import io.colonnade.storage.table.RowWriter;
import io.colonnade.storage.table.ScanPlan;
import io.colonnade.storage.table.ScanRequest;
import io.colonnade.storage.table.Splitting;
import io.colonnade.storage.table.TableWrite;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/**
 * Replaces a table that the job may still be reading, or may fail to fill. The tasks fill a staging
 * table. The commit empties the target and copies the cells over, since CQL cannot rename a table.
 * If that fails, the staging table stays.
 */
final class StagedWrite implements TableWrite {
  private static final String QUORUM = "LOCAL_QUORUM";

  private final Cluster cluster;
  private final Connection connection;
  private final ClusterWrite target;
  private final boolean replacesDefinition;
  private final TableSchema staging;
  private boolean created;
  private boolean holdsOnlyCopy;

  StagedWrite(ClusterWrite target, boolean replacesDefinition) {
    // Whatever the user's levels, the copy must read every row that the tasks wrote.
    connection =
        new Connection(
            target
                .settings()
                .with(ClusterSetting.WRITE_CONSISTENCY, QUORUM)
                .with(ClusterSetting.READ_CONSISTENCY, QUORUM));
    cluster = new Cluster(connection);
    this.target = target;
    this.replacesDefinition = replacesDefinition;
    TableSchema schema = renamed(target.schema());
    boolean unmasked = !replacesDefinition && target.settings().flag(ClusterSetting.DROP_MASKS);
    staging = unmasked ? schema.withMasks(Map.of()) : schema;
    var unused = fields();
  }

  @Override
  public Writers start() {
    try {
      requireDropAllowed();
      // A replacement is created as its staging table was, which proves that it can be.
      if (replacesDefinition) {
        cluster.createTable(staging);
      } else {
        cluster.createLike(staging, note -> {});
      }
      created = true;
      checkCopyBack();
    } catch (ColonnadeException e) {
      abort(List.of());
      throw new ColonnadeException(
          ("%s. %s is unchanged: an overwrite fills the staging table %s, then copies its cells with"
                  + " their write times. To do without, truncate the table and append, or set %s")
              .formatted(
                  e.getMessage(),
                  target.schema().qualifiedName(),
                  staging.name(),
                  ClusterSetting.TRUNCATE_FIRST.key()),
          e);
    }
    ClusterWrite writers =
        new ClusterWrite(connection.settings(), staging, Thrift.NONE, target.request());
    return connection.canSetNow() ? writers : new VisibleTtls(writers, target.schema());
  }

  @Override
  public void commit(List<Receipt> receipts) {
    commit(receipts, (cells, write) -> new CellCopy(cells, write).run());
  }

  @Override
  public void commit(List<Receipt> receipts, Copier copier) {
    Splitting splitting = Splitting.bySize(target.request().parallelism());
    ScanPlan<CellReader> plan =
        pinStaging().planCells(ScanRequest.allRows(Instant.now(), splitting), fields());
    boolean emptied = false;
    holdsOnlyCopy = true;
    try {
      if (replacesDefinition) {
        cluster.dropIfExists(target.schema());
        emptied = true;
        cluster.createTable(target.schema());
      } else {
        cluster.truncate(target.schema());
        emptied = true;
      }
      copier.copy(plan, new CopyBack(target));
    } catch (Exception e) { // Spark throws its checked exception without declaring it.
      String name = target.schema().qualifiedName();
      if (!emptied && e.getCause() instanceof QueryValidationException) {
        holdsOnlyCopy = false;
        abort(receipts);
        throw new ColonnadeException("%s. %s is unchanged".formatted(e.getMessage(), name), e);
      }
      Throwable cause = e instanceof ColonnadeException || e.getCause() == null ? e : e.getCause();
      throw new ColonnadeException(
          "%s. %s may be incomplete; all its new rows are kept in %s"
              .formatted(cause.getMessage(), name, staging.qualifiedName()),
          e);
    }
    holdsOnlyCopy = false;
    abort(receipts);
  }

  @Override
  public void abort(List<Receipt> receipts) {
    if (created && !holdsOnlyCopy) {
      cluster.dropIfExists(staging);
      created = false;
    }
  }

  /** A guardrail that forbids TRUNCATE also forbids DROP, and would strand the staging table. */
  private void requireDropAllowed() {
    try {
      // Under the staging table's own name, the server would cache that the role has no grant on
      // it.
      cluster.dropIfExists(renamed(staging));
    } catch (ColonnadeException e) {
      // Whoever creates a table may drop it from then on.
      if (!(e.getCause() instanceof UnauthorizedException)) {
        throw e;
      }
    }
  }

  /** Sends each kind of request that the copy will, while the target still has its rows. */
  private void checkCopyBack() {
    target.checkWritable(replacesDefinition ? staging : target.schema(), true);
    ColumnMasks.requireUnmasked(
        pinStaging().maskedColumns(),
        staging.columns(),
        "Cannot read " + staging.qualifiedName(),
        "Grant it UNMASK on the keyspace");

    SimpleStatement query =
        SimpleStatement.newInstance("SELECT * FROM " + CqlIdentifiers.of(staging))
            .setConsistencyLevel(ConsistencyLevel.LOCAL_QUORUM)
            .setPageSize(1);
    connection.retrying(
        "read " + staging.qualifiedName(), () -> connection.session().execute(query));
  }

  private ClusterSnapshot pinStaging() {
    Definition definition = cluster.definition(staging.keyspace(), staging.name());
    return new ClusterTable(cluster, definition, ClusterTable.Stage.NONE).pin();
  }

  private CellFields fields() {
    return CellFields.of(
        connection, target.schema(), !target.request().clientTimestamps(), !connection.canSetNow());
  }

  private static TableSchema renamed(TableSchema schema) {
    return schema.named(
        schema.keyspace(), "colonnade_" + UUID.randomUUID().toString().replace("-", ""));
  }

  /** The write of the staged cells, whose tasks run once if a second attempt would double any. */
  private record CopyBack(ClusterWrite target) implements TableWrite, Writers {
    @Override
    public Writers start() {
      return this;
    }

    @Override
    public boolean mayRepeatTasks() {
      return target.mayRepeatCells();
    }

    @Override
    public CellWriter cells(int task, long attempt, Counters counters) {
      return target.cellsOnce(attempt, counters);
    }

    @Override
    public RowWriter rows(int task, long attempt, Counters counters) {
      return target.rows(task, attempt, counters);
    }

    @Override
    public void commit(List<Receipt> receipts) {}

    @Override
    public void abort(List<Receipt> receipts) {}
  }
}
