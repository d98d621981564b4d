package io.colonnade.jobs.shell;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.colonnade.connector.testing.Sparks;
import io.colonnade.storage.ColonnadeException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.SparkSession;
import org.jline.terminal.Size;
import org.jline.terminal.Terminal;
import org.jline.terminal.impl.DumbTerminal;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Types keys into the shell, and looks at the statements that come out. */
final class SqlShellTest {
  private static final String UP = "\u001bOA";

  private final SparkSession spark = Sparks.shared().newSession();
  private final StringWriter messages = new StringWriter();

  @TempDir Path home;

  @Test
  void aStatementEndsAtASemicolonOutsideQuotesAndComments() throws IOException {
    List<String> statements =
        List.of(
            "SELECT 'a;\nb', \"\\\";\", `c;\\` -- it's;\n!= 1",
            "SELECT r'\\', color'\\';' /* ; /* ' */ ; */");

    assertThat(type(String.join(";\n", statements) + "; -- done\n\n;\nquit\nSELECT 1;\n"))
        .isEqualTo(statements);
  }

  @Test
  void aFailureSkipsOnlyTheRestOfItsEntry() throws IOException {
    assertThat(type("fail; DROP TABLE t;\nSELECT 1;\n")).containsExactly("fail", "SELECT 1");
    assertThat(messages.toString()).contains("colonnade: It failed");
  }

  @Test
  void theHistoryOutlastsTheShellAndHoldsNoSecret() throws IOException {
    String harmless = "SELECT _token, token(k)\nFROM t WHERE key = 'a\\b'";
    List<String> secrets =
        List.of(
            "SET spark.cassandra.auth.PASSWORD=hunter2",
            "SET `fs.s3a.session.token`=hunter2",
            "SET fs.azure.sas.box.me.blob.core.windows.net=hunter2",
            "CREATE TEMP VIEW v USING colonnade OPTIONS (\ntoken\n'hunter2')",
            "SELECT * FROM parquet.`s3a://me:hunter2@bucket/a`",
            "SELECT aes_decrypt(v, 'hunter2') FROM t");

    assertThat(type(harmless + ";\n" + String.join(";\n", secrets) + ";\n")).containsAll(secrets);

    Path file = home.resolve(".colonnade_history");
    assertThat(file).content().doesNotContain("hunter2");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
        .isEqualTo("rw-------");
    assertThat(type(UP + "\n")).containsExactly(harmless);
  }

  @Test
  void tabCompletesKeywordsFunctionsKeyspacesTablesAndColumns() throws IOException {
    spark.conf().set("spark.sql.catalog.wc", Sparks.CATALOG);
    spark.conf().set("spark.sql.catalog.wc.path", home.resolve("store").toString());
    spark.sql("CREATE NAMESPACE wc.clinic");
    spark.sql("USE wc.clinic");
    spark.sql("CREATE TABLE visits TBLPROPERTIES ('cql' = 'patient int PRIMARY KEY, weight int')");

    assertThat(type("SELE\tdate_tr\tFROM cli\tvi\tv WHERE v.pat\t< weig\t;\ndesc vi\t;\n"))
        .containsExactly(
            "SELECT date_trunc FROM clinic.visits v WHERE v.patient < weight ", "desc visits ");
  }

  private List<String> type(String keys) throws IOException {
    List<String> statements = new ArrayList<>();
    var input = new ByteArrayInputStream(keys.getBytes(UTF_8));
    try (Terminal terminal =
        new DumbTerminal("test", "xterm", input, OutputStream.nullOutputStream(), UTF_8)) {
      terminal.setSize(Size.of(80, 24));
      new SqlShell(
              spark,
              statement -> {
                statements.add(statement);
                if (statement.equals("fail")) {
                  throw new ColonnadeException("It failed");
                }
              },
              new PrintWriter(messages))
          .run(terminal, Map.of("HOME", home.toString()));
    }
    return statements;
  }
}
