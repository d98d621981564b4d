package io.colonnade.storage.model.schema;

import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Quotes keyspace, table and column names for CQL. */
public final class CqlNames {
  private static final Pattern PLAIN = Pattern.compile("[a-z][a-z0-9_]*");
  private static final Set<String> RESERVED =
      Stream.of(
              """
              add allow alter and apply asc authorize batch begin by columnfamily create default
              delete desc describe drop entries execute false from full grant if in index infinity
              insert into is keyspace limit materialized mbean mbeans modify nan norecursive not
              null of on or order primary rename replace revoke schema select set table to token
              true truncate unlogged unset update use using view where with"""
                  .split("\\s+", -1))
          .collect(Collectors.toUnmodifiableSet());

  private CqlNames() {}

  public static String quote(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }

  /**
   * Quotes only where CQL requires it, for text that people read. Statements use {@link #quote}.
   */
  public static String quoteIfNeeded(String name) {
    boolean plain =
        PLAIN.matcher(name).matches() && !RESERVED.contains(name.toLowerCase(Locale.ROOT));
    return plain ? name : quote(name);
  }
}
