package io.colonnade.storage.sstable;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.model.ring.KeyCodec;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.CqlType;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.model.schema.TypeChanges;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Refuses a file whose header does not fit a table, since its columns would be misread or lost. */
final class HeaderCheck {
  private final String file;
  private final TableSchema schema;
  private final boolean staticCompact;
  private final boolean marksFrozenUserTypes;
  private final Map<String, Column> declared = new HashMap<>();
  private final Map<String, Column> dropped = new HashMap<>();

  HeaderCheck(String file, Version version, TableSchema schema) {
    marksFrozenUserTypes = version.marksFrozenUserTypes();
    this.file = file;
    this.schema = schema;
    staticCompact = schema.layout() == TableSchema.Layout.STATIC_COMPACT;
    schema.columns().forEach(column -> declared.put(column.name(), column));
    schema.dropped().forEach(drop -> dropped.put(drop.column().name(), drop.column()));
  }

  SerializationHeader apply(SerializationHeader header) {
    CqlType keyType = new KeyCodec(schema).type();
    if (!TypeChanges.readsAs(header.keyType(), keyType)) {
      throw mismatch(
          "its partition key is %s, not %s"
              .formatted(describe(header.keyType()), describe(keyType)));
    }
    if (!staticCompact) {
      checkClustering(header.clustering(), schema.clustering());
    }
    return new SerializationHeader(
        header.minTimestamp(),
        header.minLocalDeletionTime(),
        header.minTtl(),
        header.keyType(),
        header.clustering(),
        header.statics().stream().map(this::check).toList(),
        staticCompact ? header.regulars() : header.regulars().stream().map(this::check).toList());
  }

  private void checkClustering(List<Column> stored, List<Column> wanted) {
    if (stored.size() != wanted.size()) {
      throw mismatch(
          "it has %d clustering columns, not %d".formatted(stored.size(), wanted.size()));
    }
    for (int i = 0; i < stored.size(); i++) {
      Column has = stored.get(i);
      Column wants = wanted.get(i);
      if (has.descending() != wants.descending()
          || !TypeChanges.sortsAs(has.type(), wants.type())) {
        throw mismatch(
            "clustering column %s is %s there, not %s"
                .formatted(wants.name(), ordered(has), ordered(wants)));
      }
    }
  }

  private Column check(Column stored) {
    Column wanted = declared.get(stored.name());
    Column gone = dropped.get(stored.name());
    if (wanted == null) {
      boolean hidden =
          schema.layout() == TableSchema.Layout.DENSE && stored.type().fixedLength() == 0;
      if (hidden || gone != null) {
        return frozenLike(gone, stored);
      }
      throw mismatch(
          ("it has a column %s %s that the table lacks. Declare it, and if it was dropped add"
                  + " ALTER TABLE ... DROP ... USING TIMESTAMP")
              .formatted(stored.name(), stored.type().cql()));
    }
    CqlType type = frozenLike(wanted, stored).type();
    Column.Kind kind = staticCompact && !wanted.isPrimaryKey() ? Column.Kind.STATIC : wanted.kind();
    if (kind == stored.kind() && TypeChanges.readsAs(type, wanted.type())) {
      return new Column(stored.name(), type, kind);
    }
    if (gone != null) {
      return frozenLike(gone, stored);
    }
    throw mismatch(
        "column %s is %s there, not %s"
            .formatted(stored.name(), describe(stored), describe(wanted)));
  }

  /** Cassandra 3.0 had only frozen user types, and did not say so. */
  private Column frozenLike(@Nullable Column known, Column stored) {
    return !marksFrozenUserTypes
            && stored.type() instanceof CqlType.UserType
            && known != null
            && known.type() instanceof CqlType.UserType user
            && user.frozen()
        ? new Column(stored.name(), stored.type().freeze(), stored.kind())
        : stored;
  }

  private static String ordered(Column column) {
    return column.type().cql() + (column.descending() ? " DESC" : " ASC");
  }

  private static String describe(Column column) {
    return column.type().cql()
        + (column.isPrimaryKey()
            ? " in the key"
            : column.kind() == Column.Kind.STATIC ? " static" : "");
  }

  private static String describe(CqlType key) {
    return key instanceof CqlType.Composite parts
        ? parts.fields().stream().map(CqlType::cql).toList().toString()
        : key.cql();
  }

  private ColonnadeException mismatch(String what) {
    return new ColonnadeException(
        "%s does not fit the definition of table %s: %s"
            .formatted(file, schema.qualifiedName(), what));
  }
}
