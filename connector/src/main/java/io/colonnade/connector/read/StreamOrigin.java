package io.colonnade.connector.read;

import io.colonnade.storage.table.BatchReader;
import io.colonnade.storage.table.CellReader;
import io.colonnade.storage.table.Guarantees;
import io.colonnade.storage.table.ScanPlan;
import io.colonnade.storage.table.ScanRequest;
import io.colonnade.storage.table.SizeEstimate;
import io.colonnade.storage.table.Table;
import io.colonnade.storage.table.TableSnapshot;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;
import org.apache.spark.sql.connector.read.streaming.MicroBatchStream;
import org.apache.spark.sql.types.StructType;

/**
 * Takes the place of a snapshot in the scan that Spark builds when a stream starts. That scan reads
 * nothing and has no size, since each batch is planned from versions of its own.
 *
 * @param streams opens the stream that gives some columns
 */
public record StreamOrigin(Table table, Function<StructType, MicroBatchStream> streams)
    implements TableSnapshot {
  @Override
  public Instant ttlInstant() {
    return TableSnapshot.now();
  }

  @Override
  public SizeEstimate size() {
    return new SizeEstimate(SizeEstimate.UNKNOWN, SizeEstimate.UNKNOWN, SizeEstimate.UNKNOWN);
  }

  @Override
  public ScanPlan<BatchReader> plan(ScanRequest request) {
    return new ScanPlan<>(
        List.of(),
        (split, counters) -> {
          throw new IllegalStateException("A stream's own scan has no splits");
        },
        new Guarantees(true, 0, false),
        size());
  }

  @Override
  public ScanPlan<CellReader> planCells(ScanRequest request) {
    throw new UnsupportedOperationException("A stream gives no raw cells");
  }
}
