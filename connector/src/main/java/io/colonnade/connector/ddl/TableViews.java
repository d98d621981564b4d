package io.colonnade.connector.ddl;

import io.colonnade.connector.options.Option;
import io.colonnade.connector.options.Options;
import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.changes.ChangesTable;
import io.colonnade.storage.model.ddl.CqlParser;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.CqlType;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.table.Table;
import io.colonnade.storage.view.CellsTable;
import io.colonnade.storage.view.Family;
import io.colonnade.storage.view.FilesTable;
import io.colonnade.storage.view.PartitionsTable;
import io.colonnade.storage.view.RawTable;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The one place where a stored table becomes the table that users see. Every table passes through
 * here, whether it exists or is about to be created by a write.
 */
public final class TableViews {
  private static final Map<Option, String> TYPED_COLUMNS =
      Map.of(
          Option.KEY_TYPE, Family.KEY,
          Option.SUPER_NAME_TYPE, Family.SUPER_NAME,
          Option.NAME_TYPE, Family.NAME,
          Option.VALUE_TYPE, Family.VALUE);

  public static final String HISTORY = "history";
  public static final Set<String> NAMES =
      Set.of(
          "flat",
          "nested",
          CellsTable.NAME,
          FilesTable.NAME,
          PartitionsTable.NAME,
          RawTable.NAME,
          ChangesTable.CHANGES,
          ChangesTable.DIFF,
          HISTORY);

  private TableViews() {}

  /**
   * The table that {@code keyspace.table.view} names, or null if there is no such view.
   *
   * @param view in lower case; empty for the table itself
   */
  public static @Nullable Table resolve(Table stored, String view, Options options) {
    TableSchema schema = stored.schema();
    Family family = options.has(Option.FAMILY) ? family(options) : Family.recorded(schema);
    return switch (view) {
      case CellsTable.NAME -> new CellsTable(stored);
      case FilesTable.NAME -> new FilesTable(stored);
      case PartitionsTable.NAME -> new PartitionsTable(stored);
      case RawTable.NAME -> new RawTable(stored);
      case ChangesTable.CHANGES -> new ChangesTable(stored, false);
      case ChangesTable.DIFF -> new ChangesTable(stored, true);
      case "", "flat", "nested" -> {
        if (family == null && view.isEmpty()) {
          yield stored;
        }
        Family kind = family != null ? family : Family.guess(schema);
        Table flat = kind.flat(stored);
        requireTypes(flat.schema(), options);
        yield view.equals("nested") ? kind.nested(stored) : flat;
      }
      default -> null;
    };
  }

  /** The stored schema of a new column family, or null if the options define none by its types. */
  static @Nullable TableSchema define(Options options, String keyspace, String name) {
    for (Option type : TYPED_COLUMNS.keySet()) {
      if (options.has(type) && !options.has(Option.FAMILY)) {
        throw new ColonnadeException(
            "Option %s is for a column family; set family to standard or super"
                .formatted(type.key()));
      }
    }
    if (!options.has(Option.FAMILY) || options.has(Option.CQL)) {
      return null;
    }
    return family(options)
        .define(
            keyspace,
            name,
            type(options, Option.KEY_TYPE),
            type(options, Option.SUPER_NAME_TYPE),
            type(options, Option.NAME_TYPE),
            type(options, Option.VALUE_TYPE));
  }

  /** A new table's definition, marked as a column family if the options make it one. */
  static TableSchema record(TableSchema schema, Options options) {
    return options.has(Option.FAMILY) ? family(options).record(schema) : schema;
  }

  /** The table properties that say what kind of family a table was created as. */
  public static Map<String, String> properties(TableSchema schema) {
    Family family = Family.recorded(schema);
    return family == null ? Map.of() : Map.of(Option.FAMILY.key(), family.word());
  }

  /** Refuses to alter a column family, since a table with other columns would no longer be one. */
  static void requireAlterable(TableSchema schema) {
    if (Family.recorded(schema) != null) {
      throw new ColonnadeException(
          "Cannot alter %s: it is a column family, whose rows take any column as it is written"
              .formatted(schema.qualifiedName()));
    }
  }

  private static void requireTypes(TableSchema flat, Options options) {
    TYPED_COLUMNS.forEach(
        (option, name) -> {
          Column column = flat.column(name);
          if (options.has(option)
              && (column == null || !column.type().equals(type(options, option).freeze()))) {
            throw new ColonnadeException(
                "Option %s is '%s', but family %s has %s"
                    .formatted(
                        option.key(),
                        options.text(option),
                        flat.qualifiedName(),
                        column == null ? "no column " + name : column.type().cql()));
          }
        });
  }

  private static Family family(Options options) {
    List<String> words = Arrays.stream(Family.values()).map(Family::word).toList();
    return Family.valueOf(options.choice(Option.FAMILY, words).toUpperCase(Locale.ROOT));
  }

  private static CqlType type(Options options, Option option) {
    try {
      return CqlParser.parseType(options.text(option));
    } catch (ColonnadeException e) {
      throw options.invalid(option, "a CQL type (" + e.getMessage() + ")");
    }
  }
}
