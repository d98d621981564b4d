package io.colonnade.deployment;

import static org.assertj.core.api.Assertions.assertThat;

import io.colonnade.connector.testing.Sparks;
import io.colonnade.storage.testing.CassandraNode;
import io.colonnade.storage.testing.CassandraVersion;
import io.colonnade.storage.testing.Downloads;
import io.colonnade.storage.testing.Processes;
import java.io.File;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Runs the project's compiled tests in a child JVM, with a shaded jar in place of its classes. */
final class ChildTests {
  /** The tests reach their Cassandra nodes through a driver of their own. */
  static final String DRIVER = "org.apache.cassandra:java-driver-core:4.19.4";

  /**
   * Tests of the sources, those whose own code links only on Spark 3.5 with Scala 2.12, and those
   * that name a library which the jar renames.
   */
  private static final String TIED_TO_THE_BUILD =
      ".*\\.(Architecture|connector.ColonnadeSource|connector.Manual|Help|SqlShell)Test";

  private ChildTests() {}

  /**
   * Fails with the child's report unless it found tests and all of them passed.
   *
   * @param libraries Spark and a driver, in the order of the class path
   * @param tests the names of classes, or of packages
   */
  static void run(Path jar, List<List<String>> libraries, String... tests) {
    launch(jar, libraries, "--exclude-tag=slow", tests);
  }

  /** As {@link #run}, but runs the slow tests that it leaves out. */
  static void runSlow(Path jar, List<List<String>> libraries, String... tests) {
    launch(jar, libraries, "--include-tag=slow", tests);
  }

  private static void launch(Path jar, List<List<String>> libraries, String tags, String[] tests) {
    List<String> classPath = new ArrayList<>();
    libraries.forEach(classPath::addAll);
    classPath.add(jar.toString());
    Stream.of(CassandraNode.class, Sparks.class, ChildTests.class)
        .map(type -> type.getProtectionDomain().getCodeSource().getLocation())
        .forEach(url -> classPath.add(Path.of(URI.create(url.toString())).toString()));
    classPath.addAll(
        Downloads.classPath(
            "org.junit.platform:junit-platform-console-standalone:1.14.5",
            "org.assertj:assertj-core:3.27.7"));

    List<String> command = new ArrayList<>(List.of(Processes.jdkTool("java")));
    command.addAll(CassandraVersion.QUICK_START);
    command.addAll(
        List.of(
            "@" + Built.ROOT.resolve("bin/jvm.options"),
            "-Xmx2g",
            // Many clusters set it, and the tests' usual run covers Java's own serializer.
            "-Dspark.serializer=org.apache.spark.serializer.KryoSerializer",
            "-Dcolonnade.root=" + Built.ROOT,
            "-cp",
            String.join(File.pathSeparator, classPath),
            "org.junit.platform.console.ConsoleLauncher",
            "execute",
            "--disable-banner",
            "--disable-ansi-colors",
            "--details=summary",
            "--exclude-classname=" + TIED_TO_THE_BUILD,
            tags));
    for (String test : tests) {
      command.add(
          (test.matches(".*\\.[A-Z]\\w*") ? "--select-class=" : "--select-package=") + test);
    }
    assertThat(Processes.run(command)).containsPattern("\\[ +[1-9]\\d* tests successful");
  }
}
