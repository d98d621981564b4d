package io.colonnade.storage.model.ddl;

import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.Column.Kind;
import io.colonnade.storage.model.schema.TableSchema;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A CREATE MATERIALIZED VIEW, which leaves its columns' types to its base table.
 *
 * @param selected empty for all columns
 * @param key the text of its PRIMARY KEY and WITH clause
 */
record CreateViewStatement(
    String keyspace, String name, String base, Set<String> selected, String key) {

  /** Reads what follows the view's name. Its WHERE clause was applied when rows were written. */
  static CreateViewStatement read(CqlLexer in, String keyspace, String name) {
    in.expect("as", "select");
    Set<String> selected = new HashSet<>();
    if (!in.accept("*")) {
      do {
        selected.add(in.name("a column's name"));
      } while (in.accept(","));
    }
    in.expect("from");
    String base = in.name("a table");
    if (in.accept(".")) {
      base = in.name("a table");
    }
    while (!in.at("primary")) {
      if (in.atEnd() || in.at(";")) {
        throw in.expected("PRIMARY KEY");
      }
      in.take();
    }
    int start = in.offset();
    in.skipStatement();
    return new CreateViewStatement(keyspace, name, base, selected, in.textFrom(start));
  }

  TableSchema toSchema(TableSchema baseTable) {
    CqlLexer in = new CqlLexer(key);
    CreateTableStatement view =
        new CreateTableStatement(
            in, new CqlTypeParser(in, (ignored, type) -> null), keyspace, name, false);
    baseTable.columns().stream().filter(c -> c.kind() != Kind.STATIC).forEach(view::declare);
    view.readBody();
    List<Column> columns = new ArrayList<>(view.toSchema().columns());
    columns.removeIf(c -> !c.isPrimaryKey() && !selected.isEmpty() && !selected.contains(c.name()));
    columns.sort(Comparator.comparing(Column::kind));
    return new TableSchema(keyspace, name, columns, TableSchema.Layout.CQL, List.of(), Map.of())
        .asViewOf(baseTable);
  }
}
