package io.colonnade.connector.ddl;

import io.colonnade.connector.convert.SparkTypes;
import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.model.ddl.CqlParser;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.CqlType;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/** Columns as Spark's DDL declares them. */
final class DeclaredColumns {
  /** A column's comment can give its CQL type, which Spark's DDL cannot. */
  private static final Pattern CQL_COMMENT = Pattern.compile("(?is)cql:(.+?)( static)?");

  private DeclaredColumns() {}

  /** A regular or a static column. */
  static Column of(String table, String name, DataType declared, @Nullable String comment) {
    Matcher cql = CQL_COMMENT.matcher(Objects.toString(comment, "").strip());
    if (!cql.matches()) {
      return new Column(name, toCql(table, name, declared), Column.Kind.REGULAR);
    }
    Column.Kind kind = cql.group(2) == null ? Column.Kind.REGULAR : Column.Kind.STATIC;
    Column column = new Column(name, CqlParser.parseType(cql.group(1)), kind);
    requireType(table, column, declared);
    return column;
  }

  /** Refuses a declared Spark type that is not the one that the column is read as. */
  static void requireType(String table, Column column, DataType declared) {
    String shown = SparkTypes.toSpark(column.type()).simpleString();
    if (!shown.equals(SparkTypes.toSpark(toCql(table, column.name(), declared)).simpleString())) {
      throw new ColonnadeException(
          "Column %s of table %s is declared as %s, but its CQL type, %s, is read as %s"
              .formatted(
                  column.name(), table, declared.simpleString(), column.type().cql(), shown));
    }
  }

  private static CqlType toCql(String table, String name, DataType declared) {
    try {
      return SparkTypes.toCql(declared, table + "_" + name);
    } catch (ColonnadeException e) {
      throw new ColonnadeException("Column %s: %s".formatted(name, e.getMessage()));
    }
  }
}
