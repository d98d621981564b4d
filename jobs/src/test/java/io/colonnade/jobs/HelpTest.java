package io.colonnade.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.Writer;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import picocli.CommandLine;

final class HelpTest {
  private static final Pattern WORD = Pattern.compile("([\"'])(.*?)\\1|\\S+");

  static Set<String> commands() {
    return commandLine().getSubcommands().keySet();
  }

  @ParameterizedTest
  @MethodSource("commands")
  void eachCommandShowsExamplesThatParse(String command) {
    assertThat(examples(commandLine().getSubcommands().get(command)))
        .isNotEmpty()
        .allSatisfy(example -> assertThat(parsedCommand(example)).isEqualTo(command));
  }

  @Test
  void soDoesTheListOfCommands() {
    assertThat(examples(commandLine())).map(HelpTest::parsedCommand).contains("demo", "ingest");
  }

  @Test
  void aSnapshotMayBeAGlob() {
    assertThat(commandLine().getSubcommands().get("export").getUsageMessage())
        .contains("--snapshot=DIR|GLOB");
  }

  /** An example that is too long wraps, and its second line then fails to parse. */
  private static List<String> examples(CommandLine command) {
    String help = command.getUsageMessage(CommandLine.Help.Ansi.OFF);
    return help.lines().dropWhile(line -> !line.equals("Examples:")).skip(1).toList();
  }

  private static String parsedCommand(String example) {
    assertThat(example).startsWith("  colonnade ");
    String[] words =
        WORD.matcher(example.replaceFirst(" < \\S+$", ""))
            .results()
            .skip(1)
            .map(word -> word.group(2) == null ? word.group() : word.group(2))
            .toArray(String[]::new);
    return commandLine().parseArgs(words).subcommand().commandSpec().name();
  }

  private static CommandLine commandLine() {
    PrintWriter unused = new PrintWriter(Writer.nullWriter());
    return Colonnade.commandLine(unused, unused);
  }
}
