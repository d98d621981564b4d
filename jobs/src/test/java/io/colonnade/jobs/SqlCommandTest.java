package io.colonnade.jobs;

import static io.colonnade.jobs.Run.ok;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import org.junit.jupiter.api.Test;

final class SqlCommandTest extends WithStore {

  @Test
  void csvOutputKeepsTextAsItIs() {
    assertThat(ok("sql", "--format", "csv", "SELECT 'a,\"b\"' x, '' x, NULL `y,z`, X'0AFF' b"))
        .isEqualTo("x,x,\"y,z\",b\n\"a,\"\"b\"\"\",\"\",,0x0aff\n");
  }

  @Test
  void csvOutputHoldsNoFormulaUnlessAsked() {
    String query = "SELECT '=1+1' a, ' @b' b, '-2+3' c, -2.5 d, '-7' e, 'x;=1' f, '${g}' `+g`";
    assertThat(ok("sql", "--format", "csv", query))
        .isEqualTo("a,b,c,d,e,f,'+g\n'=1+1,' @b,'-2+3,-2.5,-7,\"x;=1\",${g}\n");
    assertThat(ok("sql", "--format", "raw-csv", query)).contains("\n=1+1, @b,-2+3,");
  }

  @Test
  void aTableIsRoundedAndCsvIsExact() {
    assertThat(ok("sql", "SELECT 200 / 3 x")).endsWith("\n66.67\n");
    assertThat(ok("sql", "--format", "csv", "SELECT 200 / 3 x")).endsWith("\n66.66666666666667\n");
  }

  @Test
  void pipedStatementsRunUntilOneFails() {
    assertThat(piped("\uFEFFSELECT 'ä;' a;\r\n-- Next; last\r\nSELECT 2 b".getBytes(UTF_8)))
        .isEqualTo(new Run(0, "a\n\"ä;\"\nb\n2\n", ""));

    Run failed = piped("SELECT 1 a;\n\nSELECT absent;\nSELECT 3 c;".getBytes(UTF_8));
    assertThat(failed.status()).isOne();
    assertThat(failed.out()).isEqualTo("a\n1\n");
    assertThat(failed.err()).contains("statement on line 3", "`absent`");
  }

  @Test
  void inputThatHoldsNoStatementIsRefused() {
    assertThat(piped("-- Nothing\n".getBytes(UTF_8)).err()).contains("no statement");
    assertThat(piped("SELECT 1".getBytes(UTF_16)).err()).contains("not UTF-8");
  }

  private static Run piped(byte[] script) {
    InputStream original = System.in;
    System.setIn(new ByteArrayInputStream(script));
    try {
      return Run.of("sql", "--format", "csv");
    } finally {
      System.setIn(original);
    }
  }
}
