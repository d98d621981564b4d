package io.colonnade.storage.view;

import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.model.vector.Batch;
import io.colonnade.storage.model.vector.Vector;
import io.colonnade.storage.table.BatchReader;
import io.colonnade.storage.table.Field;
import io.colonnade.storage.table.ScanPlan;
import io.colonnade.storage.table.ScanRequest;
import io.colonnade.storage.table.TableSnapshot;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads a family whose stored rows are each one column, by passing on the back end's own vectors. A
 * row marker can outlive its cell and leave a row without a value. Only a batch that has such rows
 * is copied, to leave them out.
 */
final class DirectReader implements BatchReader {
  private static final int NONE = -1;

  private final BatchReader source;

  /** For each field, its place in the source's batches. */
  private final int[] places;

  /** The place of the value's write time, which is null in a row whose cell is gone. */
  private final int liveness;

  private final Batch copy;
  private int[] liveRows = new int[0];

  private DirectReader(BatchReader source, List<Field> fields, int[] places, int liveness) {
    this.source = source;
    this.places = places;
    this.liveness = liveness;
    copy = Field.newBatch(fields);
  }

  static ScanPlan<BatchReader> plan(
      TableSnapshot stored, FamilyLayout layout, Column value, ScanRequest request) {
    List<Field> fields = List.copyOf(request.fields());
    List<Field> read = new ArrayList<>();
    int[] places = fields.stream().mapToInt(f -> place(read, source(layout, value, f))).toArray();
    boolean hasMarkers = layout.stored().layout() == TableSchema.Layout.CQL;
    int liveness = hasMarkers ? place(read, new Field.WriteTime(value)) : NONE;
    ScanPlan<BatchReader> plan =
        stored.plan(
            new ScanRequest(
                List.copyOf(read),
                request.keys(),
                request.slices(),
                request.now(),
                request.splitting(),
                // A partition's first and last rows may have no value, so more may be needed.
                hasMarkers ? ScanRequest.Ends.ALL_ROWS : request.ends(),
                request.rowsPerSplit(),
                List.of()));
    ScanPlan.Readers<BatchReader> readers = plan.readers();
    return new ScanPlan<>(
        plan.splits(),
        (split, counters) ->
            new DirectReader(readers.open(split, counters), fields, places, liveness),
        plan.guarantees(),
        plan.size());
  }

  @Override
  public @Nullable Batch next() {
    for (Batch batch = source.next(); batch != null; batch = source.next()) {
      int dead = liveness == NONE ? 0 : batch.vector(liveness).nullCount();
      if (dead < batch.rows()) {
        return dead == 0 ? project(batch) : copyLive(batch);
      }
    }
    return null;
  }

  @Override
  public void close() {
    source.close();
  }

  private Batch project(Batch batch) {
    Vector[] vectors = new Vector[places.length];
    boolean[] perRun = new boolean[places.length];
    for (int i = 0; i < places.length; i++) {
      vectors[i] = batch.vector(places[i]);
      perRun[i] = batch.isPerRun(places[i]);
    }
    Batch view = new Batch(vectors, perRun);
    for (int run = 0; run < batch.runs(); run++) {
      view.startRun();
      view.addRows(batch.runEnd(run) - batch.runStart(run));
    }
    return view;
  }

  private Batch copyLive(Batch batch) {
    if (liveRows.length < batch.rows()) {
      liveRows = new int[batch.rows()];
    }
    Vector writeTimes = batch.vector(liveness);
    copy.clear();
    int count = 0;
    for (int run = 0; run < batch.runs(); run++) {
      for (int row = batch.runStart(run); row < batch.runEnd(run); row++) {
        if (!writeTimes.isNull(row)) {
          liveRows[count++] = row;
        }
      }
      if (count > copy.rows()) {
        copyRun(batch, run, count - copy.rows());
      }
    }
    for (int i = 0; i < places.length; i++) {
      if (!copy.isPerRun(i)) {
        copy.vector(i).appendFrom(batch.vector(places[i]), liveRows, count);
      }
    }
    return copy;
  }

  private void copyRun(Batch batch, int run, int rows) {
    copy.startRun();
    copy.addRows(rows);
    for (int i = 0; i < places.length; i++) {
      if (copy.isPerRun(i)) {
        copy.vector(i).appendFrom(batch.vector(places[i]), run);
      }
    }
  }

  private static Field source(FamilyLayout layout, Column value, Field field) {
    if (field instanceof Field.Token) {
      return field;
    } else if (field instanceof Field.Ttl) {
      return new Field.Ttl(value);
    } else if (field instanceof Field.Value shown && !shown.name().equals(Family.TIMESTAMP)) {
      int index = layout.flat().columns().indexOf(shown.column());
      return new Field.Value(layout.storedColumns(value).get(index), shown.shape());
    }
    return new Field.WriteTime(value);
  }

  private static int place(List<Field> fields, Field field) {
    if (!fields.contains(field)) {
      fields.add(field);
    }
    return fields.indexOf(field);
  }
}
