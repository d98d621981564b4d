package io.colonnade.jobs.output;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.lit;

import io.colonnade.jobs.table.CatalogTable;
import java.util.List;
import org.apache.spark.sql.Row;

/**
 * The definition and the source table's id, which a result table records in its comment. A comment
 * cannot be altered, so a new source is recorded in the table {@code colonnade_sources} of the same
 * keyspace, which takes precedence.
 *
 * @param sourceId empty if the source is not known
 */
record ResultComment(String definition, String sourceId) {
  private static final String SEPARATOR = "; source id ";
  private static final String SOURCES = "colonnade_sources";

  static ResultComment of(CatalogTable table) {
    String[] parts = table.comment().split(SEPARATOR, 2);
    CatalogTable sources = table.sibling(SOURCES);
    List<Row> later =
        sources.exists()
            ? sources.read().where(col("result").equalTo(table.name().table())).collectAsList()
            : List.of();
    return new ResultComment(
        parts[0],
        !later.isEmpty() ? later.get(0).getAs("source_id") : parts.length == 2 ? parts[1] : "");
  }

  static void changeSource(CatalogTable table, String sourceId) {
    CatalogTable sources = table.sibling(SOURCES);
    sources.createIfAbsent("result text PRIMARY KEY, source_id text", "");
    sources.append(
        table
            .catalog()
            .spark()
            .range(0, 1, 1, 1)
            .select(lit(table.name().table()).as("result"), lit(sourceId).as("source_id")));
  }

  String text() {
    return sourceId.isEmpty() ? definition : definition + SEPARATOR + sourceId;
  }
}
