package io.colonnade.jobs.shell;

import io.colonnade.jobs.table.Sql;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.jline.reader.Candidate;
import org.jline.reader.Completer;
import org.jline.reader.LineReader;
import org.jline.reader.ParsedLine;

/** Completes keyspaces, tables, the columns of a statement's tables, keywords and functions. */
final class SqlCompleter implements Completer {
  private static final String BEFORE_TABLE = "(?i)\\b(?:from|join|into|table|update|desc(?:ribe)?)";
  private static final Pattern TABLE =
      Pattern.compile(BEFORE_TABLE + "\\s++(?!table\\s)((?:[\\w.]++|`[^`]*+`)++)");
  private static final Pattern EXPECTS_TABLE = Pattern.compile(BEFORE_TABLE + "\\s++$");

  private final SparkSession spark;
  private final Map<String, List<String>> known = new HashMap<>();
  private final List<String> keywords;

  SqlCompleter(SparkSession spark) {
    this.spark = spark;
    // This takes a job, whose progress bar would later wipe out the line being typed.
    keywords = column("SELECT keyword FROM sql_keywords()", 0);
  }

  /** Any statement may change the tables or the current keyspace. */
  void forget() {
    known.clear();
  }

  @Override
  public void complete(LineReader reader, ParsedLine line, List<Candidate> candidates) {
    String word = line.word().substring(0, line.wordCursor());
    String qualifier = word.substring(0, word.lastIndexOf('.') + 1);
    boolean expectsTable =
        EXPECTS_TABLE.matcher(line.line()).region(0, line.cursor() - word.length()).find();
    List<String> names = new ArrayList<>();
    if (!expectsTable) {
      TABLE.matcher(line.line()).results().forEach(table -> names.addAll(columns(table.group(1))));
    }
    if (!qualifier.isEmpty()) {
      if (expectsTable) {
        names.addAll(column("SHOW TABLES IN " + qualifier.replaceFirst("\\.$", ""), 1));
      }
    } else if (expectsTable || names.isEmpty()) {
      names.addAll(column("SHOW TABLES", 1));
      names.addAll(column("SHOW VIEWS IN spark_catalog.default", 1));
      for (String keyspace : column("SHOW NAMESPACES", 0)) {
        candidates.add(new Candidate(keyspace + ".", keyspace, null, null, null, null, false));
      }
    }
    for (String name : names) {
      candidates.add(new Candidate(qualifier + (name.matches("\\w+") ? name : Sql.name(name))));
    }
    if (!expectsTable && qualifier.isEmpty() && !word.isEmpty()) {
      boolean isLower = word.equals(word.toLowerCase(Locale.ROOT));
      Stream.concat(keywords.stream(), column("SHOW SYSTEM FUNCTIONS", 0).stream())
          .map(name -> isLower ? name.toLowerCase(Locale.ROOT) : name.toUpperCase(Locale.ROOT))
          .distinct()
          .forEach(name -> candidates.add(new Candidate(name)));
    }
  }

  private List<String> columns(String table) {
    return remember("TABLE " + table, () -> List.of(spark.table(table).columns()));
  }

  private List<String> column(String query, int index) {
    return remember(
        query,
        () -> spark.sql(query).collectAsList().stream().map(row -> row.getString(index)).toList());
  }

  /** A name with a control character is left out, since it could send escape sequences. */
  private List<String> remember(String key, Callable<List<String>> names) {
    return known.computeIfAbsent(
        key,
        unused -> {
          try {
            return names.call().stream().filter(name -> name.matches("\\P{Cc}+")).toList();
          } catch (Exception e) {
            // The name is mistyped or half typed. Running the statement will say so.
            return List.of();
          }
        });
  }
}
