package io.colonnade.storage.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;

/**
 * Jars and programs for child processes, fetched once and remembered under {@code
 * ~/.cache/colonnade}.
 */
public final class Downloads {
  private static final Path CACHE = Path.of(System.getProperty("user.home"), ".cache", "colonnade");

  private Downloads() {}

  /**
   * The jars of some {@code group:artifact:version[:classifier]} and all they need, as Maven
   * resolves them.
   */
  public static List<String> classPath(String... artifacts) {
    return resolve("", artifacts);
  }

  /** An artifact's own jar, without what it needs. */
  public static String jar(String artifact) {
    String all = "<exclusion><groupId>*</groupId><artifactId>*</artifactId></exclusion>";
    return resolve("<exclusions>" + all + "</exclusions>", artifact).get(0);
  }

  private static synchronized List<String> resolve(String exclusions, String... artifacts) {
    StringBuilder dependencies = new StringBuilder();
    for (String artifact : artifacts) {
      dependencies.append(
          artifact
              .replaceFirst(
                  "([^:]+):([^:]+):([^:]+):?(.*)",
                  "<dependency><groupId>$1</groupId><artifactId>$2</artifactId>"
                      + "<version>$3</version><classifier>$4</classifier>"
                      + exclusions
                      + "</dependency>")
              .replace("<classifier></classifier>", ""));
    }
    String pom =
        """
        <project><modelVersion>4.0.0</modelVersion>
        <groupId>io.colonnade</groupId><artifactId>class-path</artifactId><version>0</version>
        <dependencies>%s</dependencies></project>
        """
            .formatted(dependencies);
    Path folder = CACHE.resolve("jars-" + UUID.nameUUIDFromBytes(pom.getBytes(UTF_8)));
    Path list = folder.resolve("class-path");
    try (FileChannel lock = lock(folder)) {
      if (!Files.exists(list) || !jars(list).stream().allMatch(jar -> new File(jar).exists())) {
        Files.createDirectories(folder);
        Processes.run(
            List.of(
                "mvn",
                "--batch-mode",
                "--quiet",
                "--file=" + Files.writeString(folder.resolve("pom.xml"), pom),
                "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:build-classpath",
                "-Dmdep.outputFile=" + list));
      }
      return jars(list);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The {@code java} of an old release: that in {@code JAVA11_HOME}, say, or conda-forge's. */
  static String java(int release) {
    String home = System.getenv("JAVA" + release + "_HOME");
    return (home != null ? Path.of(home) : condaForge("openjdk=" + release))
        .resolve("bin/java")
        .toString();
  }

  /** The folder in which a package of conda-forge, given as {@code name=version}, is installed. */
  public static Path condaForge(String nameAndVersion) {
    return folder(
        nameAndVersion.replace('=', '-'),
        folder ->
            Processes.run(
                List.of(
                    "micromamba",
                    "create",
                    "--yes",
                    "--prefix=" + folder,
                    "--channel=conda-forge",
                    nameAndVersion)));
  }

  /** Creates and fills a folder that does not exist yet. */
  public interface Installer {
    void install(Path folder) throws IOException;
  }

  /** The folder of this name, which is installed unless that has once succeeded. */
  public static synchronized Path folder(String name, Installer installer) {
    Path folder = CACHE.resolve(name);
    Path installed = folder.resolve("installed");
    try (FileChannel lock = lock(folder)) {
      if (!Files.exists(installed)) {
        Folders.delete(folder);
        installer.install(folder);
        Files.createFile(installed);
      }
      return folder;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static List<String> jars(Path list) throws IOException {
    return Arrays.asList(Files.readString(list).strip().split(File.pathSeparator, -1));
  }

  private static FileChannel lock(Path folder) throws IOException {
    Files.createDirectories(CACHE);
    FileChannel channel = FileChannel.open(Path.of(folder + ".lock"), CREATE, WRITE);
    var unused = channel.lock();
    return channel;
  }
}
