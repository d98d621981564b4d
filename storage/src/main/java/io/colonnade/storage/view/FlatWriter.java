package io.colonnade.storage.view;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.model.schema.BigEndian;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.Parts;
import io.colonnade.storage.model.schema.ValueText;
import io.colonnade.storage.model.schema.Values;
import io.colonnade.storage.table.RowWriter;
import io.colonnade.storage.table.TableWrite;
import io.colonnade.storage.table.WriteRequest;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Writes each of a family's columns as a row of the stored table. */
final class FlatWriter implements RowWriter {
  private final FamilyLayout layout;
  private final WriteRequest request;
  private final RowWriter target;

  /** The place of the value in a flat row. */
  private final int value;

  /** For each column written, its place among the key, the clustering and the value. */
  private final int[] places;

  private final @Nullable Parts composite;
  private final Values split = new Values();
  private final Values row = new Values();

  FlatWriter(FamilyLayout layout, WriteRequest request, RowWriter target) {
    this.layout = layout;
    this.request = request;
    this.target = target;
    List<Column> flat = layout.flat().columns();
    value = flat.indexOf(layout.value());
    List<Column> inKeyOrder = layout.storedColumns(Objects.requireNonNull(layout.soleValue()));
    places = request.columns().stream().mapToInt(inKeyOrder::indexOf).toArray();
    boolean isComposite = layout.form() == FamilyLayout.Form.COMPOSITE;
    composite = isComposite ? new Parts(flat.get(value - 1).type()) : null;
  }

  /**
   * Writes a column.
   *
   * @param flat the key, any super name, the name, the value and perhaps the timestamp
   * @param fallback the timestamp of a column that has none
   */
  @Override
  public void write(Values flat, long fallback, int ttl) {
    if (flat.isNull(value) && request.ignoreNulls()) {
      return;
    }
    boolean timed = flat.size() > value + 1 && !flat.isNull(value + 1);
    long timestamp = timed ? timestamp(flat) : fallback;
    Values source = composite == null ? flat : splitName(flat, composite);
    row.clear();
    for (int place : places) {
      row.add(source.bytes(), source.offset(place), source.length(place));
    }
    target.write(row, timestamp, ttl);
  }

  @Override
  public TableWrite.Receipt finish() {
    return target.finish();
  }

  @Override
  public void close() {
    target.close();
  }

  private long timestamp(Values flat) {
    long timestamp = BigEndian.getLong(flat.bytes(), flat.offset(value + 1));
    if (!request.clientTimestamps()) {
      throw refusal(flat, "a counter or an ifNotExists write takes no timestamp; make it null");
    } else if (timestamp == RowWriter.ASSIGN_TIMESTAMP) {
      throw refusal(flat, "Cassandra does not accept the timestamp " + timestamp);
    }
    return timestamp;
  }

  private Values splitName(Values flat, Parts parts) {
    int name = value - 1;
    split.clear();
    for (int i = 0; i < name; i++) {
      split.add(flat.bytes(), flat.offset(i), flat.length(i));
    }
    parts.reset(flat.bytes(), flat.offset(name), flat.length(name));
    while (parts.next() && parts.length() >= 0) {
      split.add(flat.bytes(), parts.offset(), parts.length());
    }
    if (split.size() < places.length - 1) {
      throw refusal(flat, "a part of its name is null");
    }
    split.add(flat.bytes(), flat.offset(value), flat.length(value));
    return split;
  }

  private ColonnadeException refusal(Values flat, String reason) {
    return new ColonnadeException(
        "Cannot write the column of %s where %s: %s"
            .formatted(
                layout.flat().qualifiedName(),
                ValueText.describe(layout.flat().columns().subList(0, value), flat),
                reason));
  }
}
