package io.colonnade.connector.oracle;

import io.trino.tpcds.Results;
import io.trino.tpcds.Session;
import io.trino.tpcds.Table;
import io.trino.tpcds.column.Column;
import io.trino.tpch.CustomerGenerator;
import io.trino.tpch.Distributions;
import io.trino.tpch.LineItemGenerator;
import io.trino.tpch.NationGenerator;
import io.trino.tpch.OrderGenerator;
import io.trino.tpch.PartGenerator;
import io.trino.tpch.PartSupplierGenerator;
import io.trino.tpch.RegionGenerator;
import io.trino.tpch.SupplierGenerator;
import io.trino.tpch.TextPool;
import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/**
 * Writes small TPC-H and TPC-DS tables: for each, its columns as DDL and its rows with bars between
 * the values. It runs in a JVM of its own, because the generators need a newer Guava than Spark's.
 */
final class TpcData {
  private static final double TPCH_SCALE = 0.002;
  private static final double TPCDS_SCALE = 0.01;

  /** Demographics are a cross product, and this many rows hold all that the queries ask for. */
  private static final int DEMOGRAPHICS = 280;

  /** Few items, each sold often, let the queries that compare channels or years find rows. */
  private static final int ITEMS = 600;

  private static final int CUSTOMERS = 200;
  private static final int HOUSEHOLD_STEP = 23;
  private static final int PAGES = 50;
  private static final int ORDERS = 500;

  private TpcData() {}

  public static void main(String[] arguments) throws IOException {
    Path folder = Path.of(arguments[0]);
    writeTpch(folder.resolve("tpch"));
    for (Table table : Table.getBaseTables()) {
      if (!table.isChild() && table != Table.DBGEN_VERSION) {
        writeTpcds(table, folder.resolve("tpcds"));
      }
    }
  }

  private static void writeTpch(Path folder) throws IOException {
    Distributions words = Distributions.getDefaultDistributions();
    // Comments are cut from this text, whose default size of 300 MB takes long to make.
    TextPool text = new TextPool(1 << 20, words);
    write(folder, TpchTable.CUSTOMER, new CustomerGenerator(TPCH_SCALE, 1, 1, words, text));
    write(folder, TpchTable.ORDERS, new OrderGenerator(TPCH_SCALE, 1, 1, words, text));
    write(folder, TpchTable.LINE_ITEM, new LineItemGenerator(TPCH_SCALE, 1, 1, words, text));
    write(folder, TpchTable.PART, new PartGenerator(TPCH_SCALE, 1, 1, words, text));
    write(folder, TpchTable.PART_SUPPLIER, new PartSupplierGenerator(TPCH_SCALE, 1, 1, text));
    write(folder, TpchTable.SUPPLIER, new SupplierGenerator(TPCH_SCALE, 1, 1, words, text));
    write(folder, TpchTable.NATION, new NationGenerator(words, text));
    write(folder, TpchTable.REGION, new RegionGenerator(words, text));
  }

  private static <E extends TpchEntity> void write(
      Path folder, TpchTable<E> table, Iterable<E> rows) throws IOException {
    StringJoiner columns = new StringJoiner(", ");
    for (TpchColumn<E> column : table.getColumns()) {
      columns.add(column.getColumnName() + " " + type(column.getType().getBase().name()));
    }
    List<String> lines = new ArrayList<>();
    for (E row : rows) {
      lines.add(row.toLine().replaceFirst("\\|$", ""));
    }
    write(folder, table.getTableName(), columns.toString(), lines);
  }

  /** A sale comes with its return, if it has one. */
  private static void writeTpcds(Table table, Path folder) throws IOException {
    List<Table> tables = table.hasChild() ? List.of(table, table.getChild()) : List.of(table);
    List<List<String>> lines = List.of(new ArrayList<>(), new ArrayList<>());
    for (List<List<String>> rows : generate(table)) {
      for (int i = 0; i < rows.size(); i++) {
        if (isKept(tables.get(i), rows.get(i))) {
          lines.get(i).add(line(tables.get(i), rows.get(i)));
        }
      }
    }
    for (int i = 0; i < tables.size(); i++) {
      String columns =
          Arrays.stream(tables.get(i).getColumns())
              .map(column -> column.getName() + " " + type(column.getType().getBase().name()))
              .collect(Collectors.joining(", "))
              // Spark's queries use the name from an older edition.
              .replace("c_last_review_date_sk", "c_last_review_date");
      write(folder, tables.get(i).getName(), columns, lines.get(i));
    }
  }

  private static Results generate(Table table) {
    Session session = Session.getDefaultSession().withScale(TPCDS_SCALE);
    long rows = session.getScaling().getRowCount(table);
    long last =
        switch (table) {
          case CUSTOMER_DEMOGRAPHICS -> DEMOGRAPHICS;
          case CATALOG_PAGE -> PAGES;
          case ITEM -> ITEMS;
          case CUSTOMER -> CUSTOMERS;
          case STORE_SALES -> 2 * ORDERS;
          case WEB_SALES -> ORDERS;
          default -> rows;
        };
    return Results.constructResults(table, 1, Math.min(rows, last), session);
  }

  private static boolean isKept(Table table, List<String> row) {
    return switch (table) {
      case DATE_DIM -> row.get(2).compareTo("1998") > 0 && row.get(2).compareTo("2004") < 0;
      case TIME_DIM -> Long.parseLong(row.get(0)) % 600 == 0;
      case HOUSEHOLD_DEMOGRAPHICS -> Long.parseLong(row.get(0)) % HOUSEHOLD_STEP == 1;
      case INVENTORY -> Long.parseLong(row.get(1)) <= ITEMS / 10;
      // These come in the order of their dates, so the first would cover only a few months.
      case CATALOG_SALES, CATALOG_RETURNS -> order(table, row) % 16 == 0;
      default -> true;
    };
  }

  private static long order(Table table, List<String> row) {
    String name = table == Table.CATALOG_SALES ? "cs_order_number" : "cr_order_number";
    return Long.parseLong(row.get(table.getColumn(name).getPosition()));
  }

  private static String line(Table table, List<String> row) {
    StringJoiner line = new StringJoiner("|");
    for (Column column : table.getColumns()) {
      String value = row.get(column.getPosition());
      boolean isReference = value != null && column.getName().endsWith("_sk");
      line.add(isReference ? folded(column.getName(), value) : value == null ? "" : value);
    }
    return line.toString();
  }

  /** Points a reference at one of the rows that are kept of the table that it refers to. */
  private static String folded(String column, String value) {
    if (column.endsWith("_time_sk")) {
      return Long.toString(Long.parseLong(value) / 600 * 600);
    }
    if (column.endsWith("hdemo_sk")) {
      return Long.toString((Long.parseLong(value) - 1) / HOUSEHOLD_STEP * HOUSEHOLD_STEP + 1);
    }
    int rows =
        switch (column.replaceFirst(".*_(cdemo|item|customer|catalog_page)_sk", "$1")) {
          case "cdemo" -> DEMOGRAPHICS;
          case "item" -> ITEMS;
          case "customer" -> CUSTOMERS;
          case "catalog_page" -> PAGES;
          default -> 0;
        };
    return rows == 0 ? value : Long.toString((Long.parseLong(value) - 1) % rows + 1);
  }

  /** Money is exact, so that a comparison of two sums does not depend on the rows' order. */
  private static String type(String generated) {
    return switch (generated) {
      case "IDENTIFIER" -> "bigint";
      case "INTEGER" -> "int";
      case "DATE" -> "date";
      case "DECIMAL", "DOUBLE" -> "decimal(12,2)";
      default -> "string";
    };
  }

  private static void write(Path folder, String table, String columns, List<String> lines)
      throws IOException {
    Files.createDirectories(folder);
    Files.writeString(folder.resolve(table + ".ddl"), columns);
    Files.write(folder.resolve(table + ".csv"), lines);
  }
}
