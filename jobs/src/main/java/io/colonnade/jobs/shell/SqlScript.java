package io.colonnade.jobs.shell;

import io.colonnade.storage.ColonnadeException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/**
 * SQL text, cut at the semicolons outside Spark's quotes and comments.
 *
 * @param isComplete whether only blanks and closed comments follow the last semicolon
 */
public record SqlScript(List<Statement> statements, boolean isComplete) {
  private static final int MAX_MEBIBYTES = 64;

  /** One statement without its semicolon, and the line on which it starts. */
  public record Statement(String text, int line) {}

  public static SqlScript read(InputStream input) throws IOException {
    byte[] bytes = input.readNBytes(MAX_MEBIBYTES << 20);
    if (input.read() >= 0) {
      throw new ColonnadeException("Standard input has more than " + MAX_MEBIBYTES + " MiB of SQL");
    }
    try {
      String text = StandardCharsets.UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
      return of(text.startsWith("\uFEFF") ? text.substring(1) : text);
    } catch (CharacterCodingException e) {
      throw new ColonnadeException("Standard input is not UTF-8 text", e);
    }
  }

  static SqlScript of(String text) {
    List<Statement> statements = new ArrayList<>();
    int start = -1;
    int startLine = 0;
    int line = 1;
    int at = 0;
    while (at < text.length()) {
      char c = text.charAt(at);
      int end = endOfToken(text, at);
      boolean isClosedComment = text.startsWith("--", at) || (text.startsWith("/*", at) && end > 0);
      if (c == ';') {
        if (start >= 0) {
          statements.add(new Statement(text.substring(start, at), startLine));
        }
        start = -1;
      } else if (start < 0 && !Character.isWhitespace(c) && !isClosedComment) {
        start = at;
        startLine = line;
      }
      for (int next = end > 0 ? end : text.length(); at < next; at++) {
        line += text.charAt(at) == '\n' ? 1 : 0;
      }
    }
    if (start >= 0) {
      statements.add(new Statement(text.substring(start), startLine));
    }
    return new SqlScript(statements, start < 0);
  }

  /** The end of the comment, quoted text or single character at an offset; -1 if never closed. */
  private static int endOfToken(String text, int start) {
    if (text.startsWith("--", start)) {
      int end = start;
      while (end < text.length() && text.charAt(end) != '\n' && text.charAt(end) != '\r') {
        end++;
      }
      return end;
    }
    if (text.startsWith("/*", start)) {
      return endOfComment(text, start);
    }
    return "'\"`".indexOf(text.charAt(start)) >= 0 ? endOfQuote(text, start) : start + 1;
  }

  /** Spark's bracketed comments nest. */
  private static int endOfComment(String text, int start) {
    int depth = 0;
    for (int at = start; at < text.length(); at++) {
      if (text.startsWith("/*", at)) {
        depth++;
        at++;
      } else if (text.startsWith("*/", at) && --depth == 0) {
        return at + 2;
      }
    }
    return -1;
  }

  /** A backslash escapes a quote, except in a name and in a raw string such as r'C:\'. */
  private static int endOfQuote(String text, int start) {
    char quote = text.charAt(start);
    boolean isRaw =
        text.regionMatches(true, start - 1, "r", 0, 1)
            && (start == 1 || !Character.isUnicodeIdentifierPart(text.charAt(start - 2)));
    for (int at = start + 1; at < text.length(); at++) {
      if (text.charAt(at) == quote) {
        return at + 1;
      }
      if (text.charAt(at) == '\\' && quote != '`' && !isRaw) {
        at++;
      }
    }
    return -1;
  }
}
