package io.colonnade.storage.view;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.model.schema.ClusteringOrder;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.Parts;
import io.colonnade.storage.model.schema.Position;
import io.colonnade.storage.model.schema.Slice;
import io.colonnade.storage.model.schema.Values;
import io.colonnade.storage.table.BatchReader;
import io.colonnade.storage.table.Deletion;
import io.colonnade.storage.table.ScanPlan;
import io.colonnade.storage.table.ScanRequest;
import io.colonnade.storage.table.SizeEstimate;
import io.colonnade.storage.table.Table;
import io.colonnade.storage.table.TableSnapshot;
import io.colonnade.storage.table.TableWrite;
import io.colonnade.storage.table.WriteRequest;
import io.colonnade.storage.view.FamilyLayout.Form;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A family with one row for each column. */
final class FlatTable extends TableView {
  private final FamilyLayout layout;

  FlatTable(Table stored, FamilyLayout layout) {
    super(stored, layout.flat());
    this.layout = layout;
  }

  @Override
  public Table pinForWrite() {
    return new FlatTable(stored.pinForWrite(), layout);
  }

  @Override
  public String timestampColumn() {
    return Family.TIMESTAMP;
  }

  @Override
  SizeEstimate resize(SizeEstimate size) {
    return layout.soleValue() != null ? size : super.resize(size);
  }

  @Override
  ScanPlan<BatchReader> plan(TableSnapshot pinned, ScanRequest request) {
    Column value = layout.soleValue();
    boolean timestampAsText =
        request.fields().stream()
            .anyMatch(field -> field.name().equals(Family.TIMESTAMP) && field.shape().asText());
    if (value != null
        && layout.form() == Form.CLUSTERING
        && !layout.hasCounters()
        && !timestampAsText) {
      return DirectReader.plan(pinned, layout, value, request);
    }
    FamilyLayout family = layout;
    List<Slice> slices = List.copyOf(request.slices());
    return planFromCells(
        pinned,
        request,
        covering(slices),
        false,
        (rows, now) -> new FlatRows(family, slices, rows, now));
  }

  @Override
  public TableWrite write(WriteRequest request) {
    if (!request.columns().contains(layout.value())) {
      throw new ColonnadeException(
          "Cannot write to %s: the data lacks the column value"
              .formatted(schema().qualifiedName()));
    }
    boolean timed = request.columns().size() == schema().columns().size();
    return FamilyWrite.of(stored, layout, request, timed, flat -> flat);
  }

  @Override
  public void delete(Deletion deletion) {
    List<Slice> slices = deletion.slices();
    Slice column = layout.form() == Form.COMPOSITE ? compositeColumn(slices) : null;
    if (column != null) {
      stored.delete(new Deletion(deletion.keys(), List.of(column), deletion.timestamp()));
      return;
    }
    boolean storedAlike = layout.form() == Form.CLUSTERING && layout.declared().isEmpty();
    if (!storedAlike
        && !slices.isEmpty()
        && !slices.equals(Slice.ALL)
        && !areSuperColumns(slices)) {
      throw new ColonnadeException(
          "Cannot delete single columns from %s, which stores them as Thrift did; delete whole %s"
              .formatted(
                  schema().qualifiedName(),
                  layout.form() == Form.MAP ? "super columns or rows" : "rows"));
    }
    stored.delete(deletion);
  }

  /**
   * If the slices select exactly one composite name, the slice of its stored row; otherwise null.
   */
  private @Nullable Slice compositeColumn(List<Slice> slices) {
    Values name = slices.size() == 1 ? slices.get(0).start().prefix() : new Values();
    if (name.size() != 1 || !name.equals(slices.get(0).end().prefix())) {
      return null;
    }
    Parts parts = new Parts(schema().clustering().get(0).type());
    parts.reset(name.bytes(), name.offset(0), name.length(0));
    Values row = new Values();
    while (parts.next() && parts.length() >= 0) {
      row.add(name.bytes(), parts.offset(), parts.length());
    }
    // Fewer parts would be a prefix, and delete every name that starts with them.
    return row.size() == stored.schema().clustering().size()
        ? new Slice(new Position(row, false), new Position(row, true))
        : null;
  }

  private boolean areSuperColumns(List<Slice> slices) {
    return layout.form() == Form.MAP
        && slices.stream()
            .allMatch(
                slice -> slice.start().prefix().size() < 2 && slice.end().prefix().size() < 2);
  }

  /** Slices of the stored table that cover these slices of the view. */
  private List<Slice> covering(List<Slice> slices) {
    ClusteringOrder order = new ClusteringOrder(schema().clustering());
    if (layout.form() == Form.MAP) {
      return superColumns(slices, order);
    }
    // A cluster gives a partition's static cells only along with a row, or if asked for it whole.
    boolean whole =
        layout.form() == Form.COMPOSITE
            || layout.stored().clustering().isEmpty()
            || layout.declared().stream().anyMatch(column -> holds(slices, column.name(), order));
    return whole ? Slice.ALL : slices;
  }

  private static boolean holds(List<Slice> slices, String name, ClusteringOrder order) {
    Position before = new Position(Values.of(name.getBytes(StandardCharsets.UTF_8)), false);
    return slices.stream()
        .anyMatch(
            slice ->
                order.compare(slice.start(), before) <= 0
                    && order.compare(before, slice.end()) < 0);
  }

  private static List<Slice> superColumns(List<Slice> slices, ClusteringOrder order) {
    List<Slice> widened = new ArrayList<>();
    for (Slice slice : slices) {
      Position start = outsideSuperColumn(slice.start(), false);
      int last = widened.size() - 1;
      if (last >= 0 && order.compare(start, widened.get(last).end()) <= 0) {
        start = widened.remove(last).start();
      }
      widened.add(new Slice(start, outsideSuperColumn(slice.end(), true)));
    }
    return widened;
  }

  private static Position outsideSuperColumn(Position position, boolean after) {
    Values prefix = position.prefix();
    if (prefix.size() < 2) {
      return position;
    }
    Values superName = new Values();
    superName.add(prefix.get(0));
    return new Position(superName, after);
  }
}
