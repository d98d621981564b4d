package io.colonnade.jobs;

import static io.colonnade.jobs.Run.failure;
import static io.colonnade.jobs.Run.ok;
import static io.colonnade.jobs.Run.rows;
import static org.assertj.core.api.Assertions.assertThat;

import io.colonnade.connector.testing.Sparks;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Exports of a keyspace, of some rows and of some columns, on the tables of the manual's page. */
final class ExportSelectionTest extends WithStore {
  private String page;
  private Path out;

  @BeforeEach
  void createShop() throws IOException {
    page = Files.readString(Path.of(System.getProperty("colonnade.root"), "docs/export.md"));
    store = List.of("--store", folder.resolve("data/store"));
    out = folder.resolve("lake");
    ok(
        "sql",
        store,
        List.of(find("(?s)```sql\n(.*?);\n```", page).get(0).group(1).split(";\n", -1)));
  }

  @Test
  void theExamplesPrintWhatThePageShows() {
    String here = page.replace(" data/", " " + folder + "/data/");
    for (MatchResult example : find("(?ms)^\\$ bin/colonnade (.*?)\n(.*?)(?=^\\$ |^```)", here)) {
      List<String> words =
          find("([\"'])(.*?)\\1|\\S+", example.group(1)).stream()
              .map(word -> word.group(1) == null ? word.group() : word.group(2))
              .toList();
      assertThat(ok(words)).as(example.group(1)).isEqualTo(example.group(2));
    }
    assertThat(read("*", folder.resolve("data/names"))).containsExactly("1,Ada");
    assertThat(read("customer, total, day", folder.resolve("data/lake/shop/orders")))
        .containsExactly("1,12,2024-04-13", "1,30,2024-04-14", "2,7,2024-04-13");
  }

  @Test
  void anotherConditionOrOtherColumnsNeedAnotherFolder() throws IOException {
    List<Object> orders = List.of("export", store, "--table=shop.orders", "--out", out);
    ok(orders, "--where=total > 10", "--columns=total");
    List<Path> before = files(out);
    for (List<String> other :
        List.of(
            List.of("--where=total > 20", "--columns=total"),
            List.of("--where=total > 10"),
            List.of("--columns=total"))) {
      assertThat(failure(orders, other, "--missing=remove"))
          .contains("total > 10", "another --out");
    }
    assertThat(failure(orders, "--where=total > 10", "--columns=total"))
        .contains("[customer, placed]", "--missing remove");
    assertThat(failure(orders, "--columns=totl")).contains("no column totl");
    assertThat(files(out)).isEqualTo(before);
    assertThat(read("*", out)).containsExactly("12,2024-04-13", "30,2024-04-14");
  }

  @Test
  @Tag("gate")
  void aRowThatNoLongerPassesTheConditionIsMissing() {
    List<Object> french =
        List.of("export", store, "--table=shop.customers", "--out", out, "--columns=name, id");
    ok(french, "--where=country = 'FR'");
    ok("sql", store, "INSERT INTO shop.customers (id, country) VALUES (1, 'DE'), (2, 'FR')");
    assertThat(failure(french, "--where=country = 'FR'"))
        .contains("1 row", "--missing keep|remove");
    ok(french, "--where=country = 'FR'", "--missing=keep");
    assertThat(read("*", out)).containsExactly("Ada,1", "Bo,2");
  }

  @Test
  @Tag("gate")
  void aKeyspaceIsCheckedFirstAndOneRefusalStopsNoOtherTable() {
    List<Object> shop = List.of("export", store, "--table=shop.*", "--out", out);
    assertThat(Run.of(shop, "--where=country = 'FR'").err()).contains("not suit shop.orders");
    assertThat(failure(shop, "--columns=id,nam")).contains("No table of shop has a column nam");
    assertThat(failure(shop, "--time-column=when")).contains("No table of shop");
    assertThat(failure("export", store, "--table=shp.*", "--out", out)).contains("[shop]");
    assertThat(out).doesNotExist();

    assertThat(ok(shop, "--day=2024-04-13"))
        .contains("2 rows in 1 file to " + out + "/shop/customers");
    assertThat(out.resolve("shop/orders/day=2024-04-14")).doesNotExist();
    ok("sql", store, "DELETE FROM shop.customers WHERE id = 2");
    Run next = Run.of(shop, "--day=2024-04-14");
    assertThat(next.status()).isOne();
    assertThat(next.err()).contains("1 of 2 tables", "shop.customers: ", "--missing keep|remove");
    assertThat(read("count(*)", out.resolve("shop/orders"))).containsExactly("3");
    assertThat(read("count(*)", out.resolve("shop/customers"))).containsExactly("2");

    assertThat(failure("export", store, "--table=shop.*", "--out", out.resolve("shop/orders")))
        .contains("holds the export of shop.orders");
    assertThat(
            ok("export", store, "--table=shop.*", "--out", folder.resolve("n"), "--columns=name"))
        .contains("Left out shop.orders", "1 row in 1 file");
  }

  /** Version 0.1.0 cut every table with a time into days, with Spark's writer. */
  @Test
  void aFolderThatIsCutIntoDaysStaysSo() throws IOException {
    Sparks.shared()
        .sql(
            "SELECT *, joined AS day FROM VALUES (1, 'Ada', 'FR', DATE '2023-01-05'),"
                + " (3, 'Cy', 'IT', DATE '2023-01-05') t(id, name, country, joined)")
        .write()
        .option("compression", "zstd")
        .partitionBy("day")
        .parquet(out.toString());
    Files.writeString(
        Files.createDirectory(out.resolve("_colonnade")).resolve("definition"),
        "export of shop.customers by the day of joined in UTC\n");
    ok("export", store, "--table=shop.customers", "--out", out, "--missing=keep");
    assertThat(read("name, day", out))
        .containsExactly("Ada,2023-01-05", "Bo,2023-06-30", "Cy,2023-01-05");
  }

  private static List<String> read(String columns, Path files) {
    return rows("sql", "SELECT " + columns + " FROM parquet.`" + files + "` ORDER BY ALL");
  }

  private static List<MatchResult> find(String regex, String text) {
    List<MatchResult> found = Pattern.compile(regex).matcher(text).results().toList();
    assertThat(found).as(regex).isNotEmpty();
    return found;
  }
}
