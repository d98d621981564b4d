package io.colonnade.connector;

import io.colonnade.connector.address.SessionSettings;
import io.colonnade.connector.address.TableAddress;
import io.colonnade.connector.address.TableSite;
import io.colonnade.connector.options.Options;
import io.colonnade.connector.pushdown.KeyConditions;
import io.colonnade.connector.write.CellJob;
import io.colonnade.connector.write.CellSplits;
import io.colonnade.connector.write.KeyShuffle;
import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.backend.cluster.session.ClusterSetting;
import io.colonnade.storage.copy.CollectionCopy;
import io.colonnade.storage.copy.CopiedKeys;
import io.colonnade.storage.copy.CopyTarget;
import io.colonnade.storage.copy.HiddenRows;
import io.colonnade.storage.copy.NewWrites;
import io.colonnade.storage.copy.Rekeying;
import io.colonnade.storage.copy.SlicedCells;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.table.CellReader;
import io.colonnade.storage.table.ScanPlan;
import io.colonnade.storage.table.Table;
import io.colonnade.storage.table.TableSnapshot;
import io.colonnade.storage.table.TableWrite;
import io.colonnade.storage.table.WriteRequest;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/** One run of a {@link TableCopy}: it plans the cells, writes them, and checks what shows. */
final class CopyRun {
  private final SparkSession spark;
  private final boolean asNew;
  private final Consumer<String> notes;
  private final Instant began = TableSnapshot.now();
  private final CellSource source;
  private final TableAddress target;
  private final String targetName;
  private final CopiedKeys copied;
  private final int parallelism;

  CopyRun(
      SparkSession spark,
      String from,
      String to,
      @Nullable String condition,
      boolean asNew,
      Consumer<String> notes) {
    this.spark = spark;
    this.asNew = asNew;
    this.notes = notes;
    SessionSettings session = SessionSettings.of(spark);
    source = CellSource.pin(Maintenance.address(session, from));
    target = Maintenance.address(session, to);
    targetName = to;
    copied =
        condition == null ? CopiedKeys.ALL : KeyConditions.of(spark, source.schema(), condition);
    parallelism = source.parallelism();
  }

  TableCopy.Result run() {
    Table existing = target.site().load();
    return existing == null ? create() : merge(existing);
  }

  private TableCopy.Result create() {
    Map<String, String> masks = source.masksToKeep(target);
    source.requireMasks(masks, target.isOnCluster() ? masks : Map.of(), targetName);
    CellSplits cells = toWrite(read(), source.schema(), false);
    boolean once = lacksConsentToLists();
    TableSite site = site(once);
    TableSchema schema = source.schemaAt(site).withMasks(masks);
    WriteRequest request = source.request(source.schema());
    TableWrite write;
    if (site instanceof TableSite.Named named) {
      named.ensureKeyspace();
      write = named.backend().stageCopy(schema, notes).write(request);
    } else {
      write = site.create(schema, false, request);
    }
    return new TableCopy.Result(write(cells, write, once), true, 0, 0);
  }

  private TableCopy.Result merge(Table existing) {
    TableSchema written = Rekeying.writtenTo(existing.schema(), source.schema());
    source.requireMasks(source.masksToKeep(target), existing.schema().masks(), existing.location());
    boolean rekeys = Rekeying.isNeeded(source.schema(), written);
    CopiedKeys changed = rekeys ? CopiedKeys.ALL : copied;
    CopyTarget before = new CopyTarget(existing.pin(), changed, parallelism);

    CellSplits rows = read();
    if (rekeys) {
      int buckets = Math.max(rows.count(), parallelism);
      rows = KeyShuffle.run(rows, copied.isSliced(), source.schema(), written, buckets);
    }
    CellSplits cells;
    if (asNew) {
      cells = toWrite(rows, written, !before.isEmpty());
    } else if (rekeys) {
      cells = rows.through(CollectionCopy.forRekeyed(written, rows.count(), before, completeAt()));
    } else {
      ScanPlan<CellReader> replacing =
          CollectionCopy.plan(source.table(), source.scan(copied), before, completeAt());
      cells = toWrite(CellSplits.of(spark, replacing), written, true);
    }
    boolean once = lacksConsentToLists() && (asNew || before.isEmpty());
    Table table = once ? Objects.requireNonNullElse(site(true).load(), existing) : existing;
    long count = write(cells, table.write(source.request(written)), once);

    // Counters are added, and so never hidden.
    if (count == 0 || before.holdsNothing() || written.hasCounters()) {
      return new TableCopy.Result(count, true, 0, 0);
    }
    try {
      CopyTarget after = new CopyTarget(existing.pin(), changed, parallelism);
      HiddenRows.Count hidden =
          rows.countHidden(
              HiddenRows.plan(rekeys ? null : source.table(), written, after, rows.count()));
      return new TableCopy.Result(count, true, hidden.deleted(), hidden.superseded());
    } catch (Exception failure) { // Spark throws its checked exception without declaring it.
      notes.accept(
          "The copy is complete, but %s could not be checked for rows that stay hidden: %s"
              .formatted(existing.location(), reason(failure)));
      return new TableCopy.Result(count, false, 0, 0);
    }
  }

  private CellSplits read() {
    return CellSplits.of(spark, source.table().planCells(source.scan(copied)));
  }

  private CellSplits toWrite(CellSplits cells, TableSchema written, boolean targetHasRows) {
    if (asNew) {
      return cells.through(NewWrites.filter(written, copied.isSliced(), targetHasRows));
    }
    return copied.isSliced() ? cells.through(SlicedCells::new) : cells;
  }

  private long write(CellSplits cells, TableWrite write, boolean once) {
    return CellJob.run(spark, cells, write, !once && write.mayRepeatTasks());
  }

  /**
   * A cluster takes lists with their write times only by consent, as a repeated task would double
   * them. Where no old list can remain, running each task once makes that consent needless.
   */
  private boolean lacksConsentToLists() {
    return target.isOnCluster()
        && CollectionCopy.hasLists(source.schema())
        && !CellSource.isSet(ClusterSetting.ALLOW_NON_IDEMPOTENT, target);
  }

  private TableSite site(boolean takesLists) {
    Map<String, String> consent = Map.of(ClusterSetting.ALLOW_NON_IDEMPOTENT.key(), "true");
    return (takesLists ? target.with(new Options(Map.of(), consent, Map.of())) : target).site();
  }

  /**
   * The instant at which the source held its collections complete: now for a cluster, and for a
   * backup the time when it was taken. Null if the files do not record that.
   */
  private @Nullable Instant completeAt() {
    if (source.table().table().liveId() != null) {
      return Instant.now();
    }
    Instant taken = source.table().ttlInstant();
    return taken.isBefore(began) ? taken : null;
  }

  /**
   * Only a refusal or a failed read leaves the copy unchecked. Any other failure is thrown again.
   */
  private static @Nullable String reason(Exception failure) {
    ColonnadeException cause = ExceptionUtils.throwableOfType(failure, ColonnadeException.class);
    return (cause != null ? cause : ExceptionUtils.<ColonnadeException>rethrow(failure))
        .getMessage();
  }
}
