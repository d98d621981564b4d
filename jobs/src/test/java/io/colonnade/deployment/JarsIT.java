package io.colonnade.deployment;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import javax.xml.xpath.XPathExpressionException;
import javax.xml.xpath.XPathFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.xml.sax.InputSource;

/** The jars can share a class path with anything, and need nothing but Spark. */
final class JarsIT {
  static final List<Path> JARS = List.of(Built.CONNECTOR, Built.JOBS);

  private static final String HARMLESS =
      "io/colonnade/.*|colonnade-.*|META-INF/(MANIFEST.MF|LICENSE.*|NOTICE.*|maven/.*"
          + "|services/(io.colonnade.*|org.apache.spark.sql."
          + "(sources.DataSourceRegister|SparkSessionExtensionsProvider)))";

  /** Netty's log messages also name its system properties, which start in lower case. */
  private static final Pattern NOT_RELOCATED =
      Pattern.compile(
          "(?<!shaded[./])(com[./](datastax[./](oss|dse)|typesafe|codahale)[./]"
              + "|io[./]netty[./][a-z./]+[./][A-Z])\\w*");

  @ParameterizedTest
  @FieldSource("JARS")
  void noEntryCanClashWithThatOfAnotherJar(Path jar) throws IOException {
    try (ZipFile zip = new ZipFile(jar.toFile())) {
      assertThat(zip.stream().filter(entry -> !entry.isDirectory()).map(ZipEntry::getName))
          .filteredOn(name -> !name.matches(HARMLESS))
          .isEmpty();
    }
  }

  @Test
  void noClassNamesABundledLibraryByItsUsualName() throws IOException {
    try (ZipFile zip = new ZipFile(Built.CONNECTOR.toFile())) {
      for (ZipEntry entry : zip.stream().filter(e -> e.getName().endsWith(".class")).toList()) {
        String constants = new String(zip.getInputStream(entry).readAllBytes(), ISO_8859_1);
        assertThat(NOT_RELOCATED.matcher(constants).results().map(found -> found.group()))
            .as(entry.getName())
            .isEmpty();
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"connector", "jobs"})
  void thePublishedPomBringsNoDependency(String module) throws XPathExpressionException {
    String pom =
        Built.ROOT.resolve(module).resolve("dependency-reduced-pom.xml").toUri().toString();
    String brought =
        "/*/*[local-name() = 'dependencies']"
            + "/*[not(*[local-name() = 'scope'][. = 'provided' or . = 'test'])]";

    assertThat(XPathFactory.newInstance().newXPath().evaluate(brought, new InputSource(pom)))
        .isEmpty();
  }

  @Test
  void theLinkageCheckMissesNoAbsentLibrary() throws IOException {
    List<String> withoutLz4 =
        SparkRelease.V3_5.jars().stream().filter(jar -> !jar.contains("lz4-java")).toList();

    assertThat(Linkage.faults(Built.CONNECTOR, withoutLz4))
        .isNotEmpty()
        .allMatch(fault -> fault.contains("lz4"));
  }
}
