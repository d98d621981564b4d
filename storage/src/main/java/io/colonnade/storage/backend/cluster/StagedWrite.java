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
import io.colonnade.storage.backend.cluster.session.ClusterSettings;
import io.colonnade.storage.backend.cluster.session.Connection;
import io.colonnade.storage.backend.cluster.session.Thrift;
import io.colonnade.storage.backend.cluster.statement.CqlIdentifiers;
import io.colonnade.storage.backend.cluster.write.ClusterWrite;
import io.colonnade.storage.backend.cluster.write.DirectWrite;
import io.colonnade.storage.backend.cluster.write.VisibleTtls;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.table.CellCopy;
import io.colonnade.storage.table.CellReader;
import io.colonnade.storage.table.ScanPlan;
import io.colonnade.storage.table.ScanRequest;
import io.colonnade.storage.table.Splitting;
import io.colonnade.storage.table.TableWrite;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/**
 * Overwrites a table that the job may still be reading, and keeps its rows if the job fails. The
 * tasks fill a staging table. CQL cannot rename a table, so the commit truncates the target and
 * copies the cells over. If that copy fails, the staging table is kept.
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
    // Whatever consistency the user chose, the copy must read every row that the tasks wrote.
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
      // Creating the staging table exactly like the replacement proves that the server will accept
      // it.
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
      copier.copy(plan, copyBack());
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

  /**
   * Checks DROP on a table that does not exist. The guardrail that forbids TRUNCATE also forbids
   * DROP, so the staging table could never be removed.
   */
  private void requireDropAllowed() {
    try {
      // With the staging table's own name, the server would cache that the role has no permission
      // on it.
      cluster.dropIfExists(renamed(staging));
    } catch (ColonnadeException e) {
      // A missing permission is harmless here, because a role may drop any table that it creates.
      if (!(e.getCause() instanceof UnauthorizedException)) {
        throw e;
      }
    }
  }

  /** Tries each kind of request that the copy will send, while the target still has its rows. */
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

  /**
   * Writes the staged cells to the target. Lists and counters are allowed, with no task retries.
   */
  private TableWrite copyBack() {
    ClusterSettings settings = target.settings().with(ClusterSetting.ALLOW_NON_IDEMPOTENT, "true");
    ClusterWrite writers =
        new ClusterWrite(settings, target.schema(), target.thrift(), target.request());
    return new DirectWrite(writers, target.mayRepeatCells(), () -> {}, () -> {});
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
}
