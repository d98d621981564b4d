package io.colonnade.deployment;

import static org.assertj.core.api.Assertions.assertThat;

import io.colonnade.storage.testing.Processes;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The archive, unpacked outside the checkout, with an empty home and no Maven on the path. */
@Tag("gate")
final class ArchiveIT {
  private static final String NAME = "colonnade-" + Built.VERSION;
  private static final String STORE = "--store=data/demo/store";

  /** All that the launcher and Hadoop may run, beside Java. */
  private static final List<String> PROGRAMS =
      List.of("bash", "cksum", "dirname", "ls", "mkdir", "mv", "readlink", "rm", "test", "touch");

  @TempDir static Path folder;
  private static String demo;

  @BeforeAll
  static void unpackAndRunTheDemo() throws IOException {

    Path bin = Files.createDirectory(folder.resolve("bin"));
    Files.createSymbolicLink(bin.resolve("colonnade"), unpack("with a space"));
    Files.createSymbolicLink(bin.resolve("java"), Path.of(Processes.jdkTool("java")));
    for (String program : PROGRAMS) {
      Files.createSymbolicLink(bin.resolve(program), onPath(program));
    }
    Files.createDirectory(folder.resolve("home"));
    demo = colonnade(Map.of(), "", "demo");
  }

  @Test
  void theDemoRuns() {
    assertThat(demo).contains("Stored 360 rows in pets.hourly", "the Parquet footers agree");
    assertThat(folder.resolve("home")).isEmptyDirectory();
  }

  @Test
  void laterRunsShareTheClassesOfTheFirst() throws IOException {
    Map<String, String> logged = Map.of("COLONNADE_JAVA_OPTS", "-Xlog:class+load:file=classes.log");

    // Java 17 archives no class of a jar whose path has a space.
    Path launcher = unpack("plain");
    launch(launcher, Map.of(), "", "--version");

    assertThat(launch(launcher, logged, "SELECT count(*) n FROM hourly;", "sql", STORE))
        .isEqualTo("n\n---\n360\n");
    assertThat(Files.readAllLines(folder.resolve("classes.log")))
        .filteredOn(line -> line.contains(" org.apache.spark.sql.SparkSession "))
        .singleElement()
        .asString()
        .contains("shared objects file");
  }

  @Test
  void aReportHasTheChartLibraryAndItsLicence() throws IOException {
    colonnade(Map.of(), "", "report", STORE, "--out=report.html");

    assertThat(folder.resolve("report.html")).content().contains("var uPlot=", "The MIT License");
  }

  @Test
  void s3NeedsNoDownload() throws IOException, InterruptedException {
    try (ObjectStore s3 = new ObjectStore()) {
      String store = s3.upload(folder.resolve("data/demo/store"), "store");
      Map<String, String> settings = s3.settings();
      Map<String, String> aws =
          Map.of(
              "AWS_ENDPOINT_URL", settings.get("fs.s3a.endpoint"),
              "AWS_ACCESS_KEY_ID", settings.get("fs.s3a.access.key"),
              "AWS_SECRET_ACCESS_KEY", settings.get("fs.s3a.secret.key"),
              "AWS_EC2_METADATA_DISABLED", "true");

      assertThat(
              colonnade(aws, "", "sql", "--store", store, "SELECT count(avg_rate) n FROM hourly"))
          .isEqualTo("n\n---\n360\n");
    }
  }

  /** Standard output and standard error together, without the lines of progress. */
  private static String colonnade(Map<String, String> variables, String input, String... arguments)
      throws IOException {
    return launch(folder.resolve("bin/colonnade"), variables, input, arguments);
  }

  private static String launch(
      Path launcher, Map<String, String> variables, String input, String... arguments)
      throws IOException {
    Map<String, String> environment = new HashMap<>(variables);
    environment.put("PATH", folder.resolve("bin").toString());
    environment.put("HOME", folder.resolve("home").toString());
    environment.put("SPARK_LOCAL_IP", Server.HOST);
    Path log = folder.resolve("log");
    ProcessBuilder command =
        new ProcessBuilder(launcher.toString())
            .directory(folder.toFile())
            .redirectInput(Files.writeString(folder.resolve("input"), input).toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile());
    command.command().addAll(List.of(arguments));
    command.environment().clear();
    command.environment().putAll(environment);
    int status = Processes.start(command).onExit().join().exitValue();
    assertThat(status).as("%s", Files.readString(log)).isZero();
    return Files.readString(log).replaceAll("(?m)^.*\\.\\.\\.\\n", "");
  }

  /** Returns the launcher. */
  private static Path unpack(String into) throws IOException {
    Path target = Files.createDirectory(folder.resolve(into));
    Path archive = Built.JOBS.resolveSibling(NAME + ".tar.gz");
    Processes.run(List.of("tar", "-xzf", archive.toString(), "-C", target.toString()));
    return target.resolve(NAME + "/bin/colonnade");
  }

  private static Path onPath(String program) {
    return Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
        .map(directory -> Path.of(directory, program))
        .filter(Files::isExecutable)
        .findFirst()
        .orElseThrow();
  }
}
