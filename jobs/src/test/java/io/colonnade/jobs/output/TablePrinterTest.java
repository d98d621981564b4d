package io.colonnade.jobs.output;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Arrays;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;

final class TablePrinterTest {
  private static final int PIPE = Integer.MAX_VALUE;
  private static final String DAILY =
      "pet_chip_id string, day date, resting_rate double, hours_covered double, original_id string";
  private static final String REX = "6b4023d3-67b9-3c97-b195-97c4069337d3|2024-01-01|61.5|23.0|Rex";

  @Test
  void theNameComesFirst() {
    assertThat(table(PIPE, DAILY, REX))
        .isEqualTo(
            """
            original_id  pet_chip_id                           day         resting_rate  hours_covered
            -----------  ------------------------------------  ----------  ------------  -------------
            Rex          6b4023d3-67b9-3c97-b195-97c4069337d3  2024-01-01  61.5          23.0
            """);
  }

  @Test
  void columnsThatDoNotFitFollowWithTheirNameAndDay() {
    assertThat(table(45, DAILY, REX))
        .isEqualTo(
            """
            original_id  day         resting_rate
            -----------  ----------  ------------
            Rex          2024-01-01  61.5

            original_id  day         hours_covered
            -----------  ----------  -------------
            Rex          2024-01-01  23.0
            (without pet_chip_id, for width)
            """);
  }

  @Test
  void aPetWithoutANameKeepsItsIdAtEveryWidth() {
    String unnamed = "123e4567-e89b-12d3-a456-426655440b23|2024-01-01|70.0|1.0|null";
    for (int width = 20; width < 100; width++) {
      int limit = width;
      assertThat(table(width, DAILY, REX, unnamed).lines())
          .allMatch(line -> line.length() <= limit)
          .anyMatch(line -> line.contains("123e4567"));
    }
  }

  @Test
  void longTextWrapsByTheCellsThatItTakes() {
    assertThat(table(20, "k int, text string", "1|小白小白小白小白小白", "2|\u001b[2J\n", "3|"))
        .isEqualTo(
            """
            k  text
            -  -----------------
            1  小白小白小白小白
               小白
            2  ?[2J\\n
            3
            """);
  }

  @Test
  void onlyColumnsWithLongFractionsAreRounded() {
    assertThat(
            table(
                PIPE,
                "mean double, latitude double, price decimal(20,10)",
                "131.1578947368421|59.9138688|1.0000000001",
                "6.944444444444445E-4|NaN|null",
                "-0.6333333333333333|1.0E20|null",
                "74.0|-Infinity|null",
                "null|null|null"))
        .isEqualTo(
            """
            mean      latitude    price
            --------  ----------  ------------
            131.16    59.9138688  1.0000000001
            0.000694  NaN         NULL
            -0.633    1.0E20      NULL
            74.0      -Infinity   NULL
            NULL      NULL        NULL
            """);
  }

  private static String table(int width, String schema, String... rows) {
    StringWriter text = new StringWriter();
    new TablePrinter(new PrintWriter(text), width)
        .print(
            StructType.fromDDL(schema),
            Arrays.stream(rows)
                .map(row -> Arrays.stream(row.split("\\|", -1)))
                .map(cells -> cells.map(cell -> cell.equals("null") ? null : cell).toArray())
                .map(RowFactory::create)
                .toList());
    return text.toString();
  }
}
