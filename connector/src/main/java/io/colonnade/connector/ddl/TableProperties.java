package io.colonnade.connector.ddl;

import io.colonnade.connector.options.Option;
import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.model.ddl.CqlDdl;
import io.colonnade.storage.model.schema.DeclaredOrder;
import io.colonnade.storage.model.schema.TableSchema;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.spark.sql.connector.catalog.TableCatalog;

/** Converts CQL's table options to Spark's table properties and back, quoting users' text. */
public final class TableProperties {
  public static final String PROVIDER = "colonnade";

  /** Shown, and ignored when SHOW CREATE TABLE's output is run: a new table gets a new id. */
  public static final String ID = "id";

  private static final List<String> MAPS = List.of("caching", "compaction", "compression");
  private static final List<String> TEXTS =
      List.of("additional_write_policy", "comment", "memtable", "read_repair", "speculative_retry");
  private static final List<String> BARE =
      List.of(
          "allow_auto_snapshot",
          "bloom_filter_fp_chance",
          "cdc",
          "crc_check_chance",
          "default_time_to_live",
          "gc_grace_seconds",
          "incremental_backups",
          "max_index_interval",
          "memtable_flush_period_in_ms",
          "min_index_interval");

  /** The CQL options that can be given as properties. */
  static final List<String> CQL_OPTIONS =
      List.of(MAPS, TEXTS, BARE).stream().flatMap(List::stream).toList();

  private static final Pattern NUMBER_OR_FLAG =
      Pattern.compile("(?i)true|false|\\d+(\\.\\d+)?(e-?\\d+)?");
  private static final String ITEM = "\\s*+('(?:[^']++|'')*+'|[^,:={}']++)\\s*+";
  private static final Pattern ENTRY = Pattern.compile("\\G" + ITEM + "[:=]" + ITEM + "(?:,|$)");

  private TableProperties() {}

  /** What DESCRIBE and SHOW CREATE TABLE show: the definition, and nothing of the connection. */
  public static Map<String, String> of(TableSchema schema) {
    Map<String, String> properties = new TreeMap<>();
    schema.options().forEach((name, cql) -> properties.put(name, unquote(cql)));
    properties.put(DeclaredOrder.COMMENT, unquote(DeclaredOrder.ownComment(schema.options())));
    properties.keySet().retainAll(CQL_OPTIONS);
    properties.values().removeIf(String::isEmpty);
    properties.put(TableCatalog.PROP_PROVIDER, PROVIDER);
    properties.put(Option.CQL.key(), CqlDdl.script(schema));
    if (!schema.clustering().isEmpty()) {
      properties.put(
          Option.CLUSTERING_KEY.key(),
          schema.clustering().stream()
              .map(column -> column.name() + (column.descending() ? ".desc" : ".asc"))
              .collect(Collectors.joining(", ")));
    }
    return properties;
  }

  /** The value of one of {@link #CQL_OPTIONS} as CQL text. */
  static String toCql(String name, String value) {
    if (TEXTS.contains(name)) {
      return quote(value);
    }
    String text = value.strip();
    if (MAPS.contains(name)) {
      return map(name, text);
    }
    if (!NUMBER_OR_FLAG.matcher(text).matches()) {
      throw invalid(name, value, "a number, true or false");
    }
    return text;
  }

  /** Reads CQL's {@code {'a': 'b'}} and the Spark Cassandra Connector's {@code {a=b}}. */
  private static String map(String name, String text) {
    if (text.startsWith("{") && text.endsWith("}")) {
      String entries = text.substring(1, text.length() - 1).strip();
      StringJoiner cql = new StringJoiner(", ", "{", "}");
      Matcher entry = ENTRY.matcher(entries);
      int end = 0;
      while (entry.find()) {
        cql.add(
            quote(unquote(entry.group(1).strip())) + ": " + quote(unquote(entry.group(2).strip())));
        end = entry.end();
      }
      if (end == entries.length()) {
        return cql.toString();
      }
    }
    throw invalid(name, text, "a map such as {class=LeveledCompactionStrategy}");
  }

  private static String quote(String text) {
    return "'" + text.replace("'", "''") + "'";
  }

  private static String unquote(String cql) {
    return cql.startsWith("'") ? cql.substring(1, cql.length() - 1).replace("''", "'") : cql;
  }

  private static ColonnadeException invalid(String name, String value, String expected) {
    return new ColonnadeException(
        "Table property %s is '%s'; it must be %s".formatted(name, value, expected));
  }
}
