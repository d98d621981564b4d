package io.colonnade.jobs;

import static io.colonnade.jobs.Run.ok;
import static org.assertj.core.api.Assertions.assertThat;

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
}
