package io.colonnade.deployment;

import static io.colonnade.deployment.Server.HOST;
import static org.assertj.core.api.Assertions.assertThat;

import io.colonnade.storage.testing.Downloads;
import io.colonnade.storage.testing.Folders;
import io.colonnade.storage.testing.Processes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A Spark master and two workers of one core each, started by a distribution's own scripts. */
final class StandaloneCluster implements AutoCloseable {
  static final String PYSPARK = "pyspark=4.1.2";

  /** The Hadoop that this distribution bundles. */
  static final String HADOOP = "3.4.2";

  private static final String QUICK_START = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC";

  private final Path home;
  private final Map<String, String> environment;
  private final Server master;
  private final List<Server> workers;
  private final String url;

  /** Every process has these jars on its class path, as if they had been installed with Spark. */
  StandaloneCluster(List<String> libraries) throws IOException {
    try (Stream<Path> files = Files.walk(Downloads.condaForge(PYSPARK), 4)) {
      home = files.filter(file -> file.endsWith("site-packages/pyspark")).findAny().orElseThrow();
    }
    environment =
        Map.of(
            "JAVA_HOME",
            System.getProperty("java.home"),
            "SPARK_HOME",
            home.toString(),
            "SPARK_LOCAL_IP",
            HOST,
            "SPARK_DIST_CLASSPATH",
            String.join(":", libraries),
            "SPARK_DAEMON_JAVA_OPTS",
            QUICK_START + " -Dspark.master.rest.enabled=false",
            "AWS_EC2_METADATA_DISABLED",
            "true");
    url = "spark://" + HOST + ":" + Server.freePort();
    master = daemon("master.Master", "--port", url.substring(url.lastIndexOf(':') + 1));
    master.await("New state: ALIVE");
    workers =
        Stream.generate(() -> daemon("worker.Worker", "-c", "1", "-m", "1g", "-d", "work", url))
            .limit(2)
            .toList();
    workers.forEach(worker -> worker.await("Successfully registered with master"));
  }

  /** Runs a command of the jobs jar through {@code spark-submit}, and gives its standard output. */
  List<String> submit(Map<String, String> settings, String... arguments) throws IOException {
    List<String> command = new ArrayList<>(List.of(home.resolve("bin/spark-submit").toString()));
    command.addAll(List.of("--master", url, "--driver-java-options", QUICK_START));
    command.addAll(
        List.of(
            "--conf=spark.executor.extraJavaOptions=" + QUICK_START,
            "--conf=spark.ui.enabled=false",
            "--conf=spark.sql.shuffle.partitions=4",
            // No task starts before both executors are there to share the work.
            "--conf=spark.cores.max=2",
            "--conf=spark.scheduler.minRegisteredResourcesRatio=1",
            "--conf=spark.scheduler.maxRegisteredResourcesWaitingTime=3m"));
    settings.forEach((key, value) -> command.add("--conf=" + key + "=" + value));
    command.add(Built.JOBS.toString());
    command.addAll(List.of(arguments));

    Path folder = Folders.temporary();
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectOutput(folder.resolve("out").toFile())
            .redirectError(folder.resolve("err").toFile());
    builder.environment().putAll(environment);
    int status = Processes.start(builder).onExit().join().exitValue();
    assertThat(status).as("%s", Files.readString(folder.resolve("err"))).isZero();
    return Files.readAllLines(folder.resolve("out"));
  }

  void assertThatBothWorkersRanTasks() throws IOException {
    for (Server worker : workers) {
      try (Stream<Path> files = Files.walk(worker.folder())) {
        assertThat(files.filter(file -> file.endsWith("stderr")))
            .anySatisfy(log -> assertThat(log).content().contains("Finished task"));
      }
    }
  }

  @Override
  public void close() {
    workers.forEach(Server::close);
    master.close();
  }

  private Server daemon(String name, String... arguments) {
    List<String> command = new ArrayList<>(List.of(home.resolve("bin/spark-class").toString()));
    command.addAll(List.of("org.apache.spark.deploy." + name, "--host", HOST, "--webui-port", "0"));
    command.addAll(List.of(arguments));
    return new Server(command, environment);
  }
}
