package io.colonnade.storage.backend.snapshot.definition;

import io.colonnade.storage.model.ddl.CqlParser;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.CqlType.UserType;
import io.colonnade.storage.model.schema.DeclaredOrder;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.model.schema.TableSchema.Role;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The definition that a user gave in the option {@code cql}, if any applies to a table. */
final class GivenDefinition {
  private final String keyspace;
  private final String table;
  private final @Nullable CqlParser script;

  /** Unless the table is read {@code alone}, CQL that names only other tables does not apply. */
  GivenDefinition(
      @Nullable String cql,
      boolean alone,
      String keyspace,
      String table,
      Function<String, @Nullable UserType> userTypes) {
    this.keyspace = keyspace;
    this.table = table;
    CqlParser parsed = cql == null ? null : CqlParser.script(cql, userTypes);
    script =
        parsed != null && (alone || parsed.defines(table) || parsed.defines("")) ? parsed : null;
  }

  @Nullable CqlParser script() {
    return script;
  }

  /** The user's definition in place of the recorded one, or the recorded one if there is none. */
  @Nullable TableSchema over(@Nullable TableSchema recorded) {
    return script == null ? recorded : override(script, recorded);
  }

  /** The recorded id, dropped columns, column order and role as a view all stay. */
  private TableSchema override(CqlParser given, @Nullable TableSchema recorded) {
    if (recorded == null) {
      return DeclaredOrder.ofScript(given.table(keyspace, table));
    }
    TableSchema schema =
        DeclaredOrder.like(recorded, given.table(recorded.keyspace(), recorded.name()));

    Map<String, String> options = new LinkedHashMap<>(schema.options());
    options.compute(TableIds.OPTION, (name, id) -> recorded.options().getOrDefault(name, id));
    TableSchema.Layout layout =
        schema.layout() == TableSchema.Layout.CQL
                && schema.clustering().size() == recorded.clustering().size()
            ? recorded.layout()
            : schema.layout();
    return new TableSchema(
        schema.keyspace(),
        schema.name(),
        schema.columns(),
        layout,
        DroppedColumns.latest(recorded.dropped(), schema.dropped()),
        options,
        schema.role() == Role.TABLE ? recorded.role() : schema.role(),
        masks(recorded, schema));
  }

  /** A mask stays on its column, even on one of the key that the user's definition renames. */
  private static Map<String, String> masks(TableSchema recorded, TableSchema given) {
    Map<String, String> masks = new LinkedHashMap<>();
    for (Column column : recorded.columns()) {
      String mask = recorded.masks().get(column.name());
      if (mask != null && column.isPrimaryKey()) {
        given.columns(column.kind()).stream()
            .skip(recorded.columns(column.kind()).indexOf(column))
            .findFirst()
            .ifPresent(renamed -> masks.put(renamed.name(), mask));
      } else if (mask != null && given.column(column.name()) != null) {
        masks.put(column.name(), mask);
      }
    }
    masks.putAll(given.masks());
    return masks;
  }
}
