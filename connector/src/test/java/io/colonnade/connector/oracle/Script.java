package io.colonnade.connector.oracle;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Statements that define some tables and query them, in their order. */
record Script(Suite suite, String name, List<Statement> statements) {
  private static final Pattern QUOTED_OR_COMMENT =
      Pattern.compile("('[^'\\n]*'|\"[^\"\\n]*\")|--[^\\n]*");
  private static final Pattern QUERY =
      Pattern.compile("(?is)(?!.*\\bINSERT\\b)(\\(|(SELECT|WITH|VALUES|FROM|TABLE)\\b).*");

  enum Suite {
    SQL_TESTS,
    TPCH,
    TPCDS
  }

  /** The source is the file that it comes from. */
  record Statement(String source, String sql) {
    boolean isQuery() {
      return QUERY.matcher(sql).matches();
    }
  }

  /** A file's statements. Spark's tests give their settings in comments that start with SET. */
  static List<Statement> parse(String source, String text) {
    String code =
        QUOTED_OR_COMMENT
            .matcher(text.replaceAll("(?m)^--SET (.*)", "SET $1;"))
            .replaceAll(
                match -> match.group(1) == null ? "" : Matcher.quoteReplacement(match.group()));
    return Arrays.stream(code.split(";", -1))
        .filter(sql -> !sql.isBlank())
        .map(sql -> new Statement(source, sql.strip()))
        .toList();
  }

  /** This script with no more than so many of its queries, and all of its other statements. */
  Script sample(int queries, Random random) {
    List<Statement> all =
        statements.stream().filter(Statement::isQuery).collect(Collectors.toList());
    Collections.shuffle(all, random);
    List<Statement> kept = all.subList(0, Math.min(queries, all.size()));
    return new Script(
        suite, name, statements.stream().filter(s -> !s.isQuery() || kept.contains(s)).toList());
  }
}
