package io.colonnade.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Holds the manual to what the commands do. */
final class ManualTest {
  private static final Path ROOT = Path.of(System.getProperty("colonnade.root"));
  private static final Path INGEST = ROOT.resolve("docs/ingest.md");
  private static final Path PAGE = ROOT.resolve("docs/jobs.md");

  @TempDir Path folder;

  @Test
  void theExamplesPrintWhatThePageShows() throws IOException {
    String page =
        (Files.readString(INGEST) + Files.readString(PAGE))
            .replaceAll(" (data/|\\w+\\.csv)", " " + folder + "/$1");
    saveReadings();
    for (MatchResult example : find("(?ms)^\\$ bin/colonnade (.*?)\n(.*?)(?=^\\$ |^```)", page)) {
      List<String> words =
          find("\"(.*?)\"|\\S+", example.group(1)).stream()
              .map(word -> word.group(1) == null ? word.group() : word.group(1))
              .toList();
      assertThat(Run.ok(words)).as(example.group(1)).isEqualTo(example.group(2));
    }
  }

  @Test
  void theCommandsOfTheReadmeAndTheStoresPageRun() throws IOException {
    saveReadings();
    Run.ok("ingest", "--store", folder.resolve("source"), folder.resolve("readings.csv"));
    Run.ok("sstables", "--store", folder.resolve("source"), "--out", folder.resolve("backups"));
    String pages =
        Files.readString(ROOT.resolve("README.md"))
            + Files.readString(ROOT.resolve("docs/store.md"));

    List<String> printed =
        find("(?m)^bin/colonnade (?!demo)(.*)", pages).stream()
            .map(
                line ->
                    line.group(1)
                        .replaceAll(" /?(data/|backups/|readings|load)", " " + folder + "/$1"))
            .map(line -> Run.ok(List.of(line.split(" ", -1))))
            .toList();

    assertThat(printed)
        .zipSatisfy(
            List.of("stored 4 in", "Wrote 2 rows", "Exported 4 rows", "Wrote 4 rows"),
            (text, expected) -> assertThat(text).contains(expected));
  }

  @Test
  void theManualNamesEveryOption() throws IOException {
    StringBuilder pages = new StringBuilder();
    try (Stream<Path> files = Files.list(ROOT.resolve("docs"))) {
      for (Path page : files.filter(file -> file.toString().endsWith(".md")).toList()) {
        pages.append(Files.readString(page));
      }
    }
    PrintWriter unused = new PrintWriter(new StringWriter());
    List<String> options =
        Colonnade.commandLine(unused, unused).getSubcommands().values().stream()
            .flatMap(command -> command.getCommandSpec().options().stream())
            .filter(option -> !option.usageHelp() && !option.versionHelp())
            .map(option -> option.longestName())
            .toList();
    assertThat(find("--[a-z-]+", pages.toString()).stream().map(MatchResult::group))
        .containsAll(options);
  }

  private void saveReadings() throws IOException {
    for (MatchResult file :
        find("(?s)as `(\\w+\\.csv)`:\\s+```csv\n(.*?)```", Files.readString(INGEST))) {
      Files.writeString(folder.resolve(file.group(1)), file.group(2));
    }
  }

  private static List<MatchResult> find(String regex, String text) {
    List<MatchResult> found = Pattern.compile(regex).matcher(text).results().toList();
    assertThat(found).as(regex).isNotEmpty();
    return found;
  }
}
