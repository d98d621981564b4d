package io.colonnade.jobs.shell;

import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jline.reader.CompletingParsedLine;
import org.jline.reader.EOFError;
import org.jline.reader.ParsedLine;
import org.jline.reader.Parser;

/** Tells JLine when an entry is whole, and which name the cursor is in. */
final class SqlLineParser implements Parser {
  static final Set<String> EXIT = Set.of("exit", "quit", "\\q");
  static final String HELP = "help";

  /** An entry as it is compared with the shell's own words, which need no semicolon. */
  static String shellWord(String entry) {
    return entry.replace(';', ' ').strip().toLowerCase(Locale.ROOT);
  }

  @Override
  public ParsedLine parse(String line, int cursor, ParseContext context) {
    if (context == ParseContext.ACCEPT_LINE
        && !SqlScript.of(line).isComplete()
        && !EXIT.contains(shellWord(line))
        && !HELP.equals(shellWord(line))) {
      throw new EOFError(-1, -1, "The statement has no semicolon yet", "");
    }
    int start = cursor;
    while (start > 0 && isInName(line.charAt(start - 1))) {
      start--;
    }
    return new NameBeforeCursor(line, cursor, line.substring(start, cursor));
  }

  private static boolean isInName(char c) {
    return Character.isLetterOrDigit(c) || "_.`".indexOf(c) >= 0;
  }

  /** JLine would otherwise remove backslashes, as a Unix shell does. */
  @Override
  public boolean isEscapeChar(char c) {
    return false;
  }

  private record NameBeforeCursor(String line, int cursor, String word)
      implements CompletingParsedLine {
    @Override
    public int wordCursor() {
      return word.length();
    }

    @Override
    public int wordIndex() {
      return 0;
    }

    @Override
    public List<String> words() {
      return List.of(word);
    }

    @Override
    public CharSequence escape(CharSequence candidate, boolean complete) {
      return candidate;
    }

    @Override
    public int rawWordCursor() {
      return word.length();
    }

    @Override
    public int rawWordLength() {
      return word.length();
    }
  }
}
