package io.colonnade.storage.view;

import io.colonnade.storage.model.schema.CqlType;
import io.colonnade.storage.model.schema.Parts;
import io.colonnade.storage.model.schema.Values;
import io.colonnade.storage.table.RowWriter;
import io.colonnade.storage.table.TableWrite;
import java.util.ArrayList;
import java.util.List;

/** Writes the entries of a row's map as columns. Those that the map lacks stay as they were. */
final class NestedWriter implements RowWriter {
  private final RowWriter target;

  /** A reader for each level of maps, then one for a column's value and timestamp. */
  private final List<Parts> levels = new ArrayList<>();

  private final Values flat = new Values();

  NestedWriter(CqlType.MapOf type, RowWriter target) {
    this.target = target;
    CqlType level = type;
    for (; level instanceof CqlType.MapOf map; level = map.value()) {
      levels.add(new Parts(map));
    }
    levels.add(new Parts(level));
  }

  @Override
  public void write(Values row, long timestamp, int ttl) {
    int map = row.size() - 1;
    flat.clear();
    for (int i = 0; i < map; i++) {
      flat.add(row.bytes(), row.offset(i), row.length(i));
    }
    write(0, row.bytes(), row.offset(map), row.length(map), timestamp, ttl);
  }

  private void write(int level, byte[] bytes, int offset, int length, long timestamp, int ttl) {
    Parts parts = levels.get(level);
    parts.reset(bytes, offset, Math.max(0, length));
    int known = flat.size();
    if (level == levels.size() - 1) {
      while (parts.next()) {
        flat.add(bytes, parts.offset(), parts.length());
      }
      if (flat.size() == known) {
        flat.addNull();
      }
      target.write(flat, timestamp, ttl);
      return;
    }
    while (parts.next()) {
      flat.truncate(known);
      flat.add(bytes, parts.offset(), parts.length());
      parts.next();
      write(level + 1, bytes, parts.offset(), parts.length(), timestamp, ttl);
    }
  }

  @Override
  public TableWrite.Receipt finish() {
    return target.finish();
  }

  @Override
  public void close() {
    target.close();
  }
}
