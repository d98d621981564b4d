package io.colonnade.jobs.table;

import io.colonnade.storage.ColonnadeException;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A table's name within a catalog, in its exact letter case. */
public record TableName(String keyspace, String table) {
  private static final String PART = "([^.`]+|`(?:[^`]|``)++`)";
  private static final Pattern NAME = Pattern.compile("(?:" + PART + "\\.)?" + PART);

  /** Reads {@code keyspace.table} or {@code table}. A part that has a dot is back-quoted. */
  public static TableName parse(String text, String defaultKeyspace) {
    Matcher matcher = NAME.matcher(text);
    if (!matcher.matches()) {
      throw new ColonnadeException("'" + text + "' is not a table name such as pets.heartrate_v2");
    }
    return new TableName(
        matcher.group(1) == null ? defaultKeyspace : unquote(matcher.group(1)),
        unquote(matcher.group(2)));
  }

  private static String unquote(String part) {
    return part.startsWith("`") ? part.substring(1, part.length() - 1).replace("``", "`") : part;
  }

  /** This table's folder below a root. A store's names may be any text, such as "..". */
  public String folderIn(String root) {
    return Stream.of(keyspace, table)
        .map(part -> URLEncoder.encode(part, StandardCharsets.UTF_8).replace(".", "%2E"))
        .collect(Collectors.joining("/", root + "/", ""));
  }

  @Override
  public String toString() {
    return keyspace + "." + table;
  }
}
