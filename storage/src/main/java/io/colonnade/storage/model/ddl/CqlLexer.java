package io.colonnade.storage.model.ddl;

import io.colonnade.storage.ColonnadeException;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The tokens of CQL text, one at a time, and errors that say where they are. */
final class CqlLexer {
  static final int MAX_LENGTH = 32 << 20;

  /** Cassandra prints a compact table's definition inside a comment that starts like this. */
  private static final Pattern LEGACY_TABLE =
      Pattern.compile("/\\*\\s*+Warning: Table .{0,1000}?(?=CREATE TABLE)", Pattern.DOTALL);

  private enum Kind {
    WORD,
    QUOTED_NAME,
    STRING,
    SYMBOL,
    END
  }

  private final String text;
  private Kind kind = Kind.END;
  private String value = "";
  private int start;
  private int end;
  private int previousEnd;

  CqlLexer(String text) {
    if (text.length() > MAX_LENGTH) {
      throw new ColonnadeException(
          "The CQL has %d characters; the limit is %d".formatted(text.length(), MAX_LENGTH));
    }
    this.text = text;
    advance();
  }

  boolean atEnd() {
    return kind == Kind.END;
  }

  boolean atString() {
    return kind == Kind.STRING;
  }

  /** Whether the token is this lower-case keyword or this symbol. */
  boolean at(String token) {
    return (kind == Kind.WORD || kind == Kind.SYMBOL) && value.equals(token);
  }

  /** Passes these tokens if they all come next, and otherwise none. */
  boolean accept(String... tokens) {
    int from = start;
    int before = previousEnd;
    for (String token : tokens) {
      if (!at(token)) {
        if (start != from) {
          end = from;
          advance();
          previousEnd = before;
        }
        return false;
      }
      advance();
    }
    return true;
  }

  void expect(String... tokens) {
    for (String token : tokens) {
      if (!accept(token)) {
        throw expected("'" + token.toUpperCase(Locale.ROOT) + "'");
      }
    }
  }

  /** A name, in lower case unless it was quoted. */
  String name(String what) {
    if (kind != Kind.QUOTED_NAME && !(kind == Kind.WORD && Character.isLetter(value.charAt(0)))) {
      throw expected(what);
    }
    return take();
  }

  long integer(String what) {
    String sign = accept("-") ? "-" : "";
    try {
      long number = Long.parseLong(kind == Kind.WORD ? sign + value : "");
      advance();
      return number;
    } catch (NumberFormatException e) {
      throw expected(what);
    }
  }

  /** Passes any token, and returns what it stands for. */
  String take() {
    String taken = value;
    advance();
    return taken;
  }

  /** Passes everything before the next semicolon. */
  void skipStatement() {
    while (!atEnd() && !at(";")) {
      advance();
    }
  }

  void expectEndOfStatement() {
    if (!atEnd() && !at(";")) {
      throw expected("';'");
    }
  }

  /** Makes the token that starts at this offset the current one. */
  void moveTo(int offset) {
    end = offset;
    advance();
  }

  /** Passes a pair of brackets with everything between them. */
  void skipBrackets(String open, String close) {
    expect(open);
    for (int depth = 1; depth > 0; advance()) {
      if (atEnd() || at(";")) {
        throw expected("'" + close + "'");
      }
      depth += at(open) ? 1 : at(close) ? -1 : 0;
    }
  }

  /** Passes a map, a string, a number or any other constant. */
  void skipValue() {
    if (at("{")) {
      skipBrackets("{", "}");
    } else if (atString()) {
      advance();
    } else {
      // A number or a UUID is several tokens joined by signs and points.
      accept("-");
      do {
        if (kind != Kind.WORD) {
          throw expected("a value");
        }
        advance();
      } while (accept(".") || accept("-") || accept("+"));
    }
  }

  /** Where the current token starts. */
  int offset() {
    return start;
  }

  /** The source text from an offset to the end of the last token passed. */
  String textFrom(int offset) {
    return text.substring(offset, previousEnd);
  }

  ColonnadeException expected(String what) {
    return error(
        start,
        "expected %s but found %s"
            .formatted(
                what, atEnd() ? "the end" : "'%.40s'".formatted(text.substring(start, end))));
  }

  ColonnadeException error(int offset, String what) {
    long line = 1 + text.chars().limit(offset).filter(c -> c == '\n').count();
    int column = offset - text.lastIndexOf('\n', offset - 1);
    return new ColonnadeException(
        "Invalid CQL at line %d, column %d: %s".formatted(line, column, what));
  }

  private void advance() {
    previousEnd = end;
    skipBlanks();
    start = end;
    if (start == text.length()) {
      kind = Kind.END;
      value = "";
      return;
    }
    char first = text.charAt(start);
    if (first == '"' || first == '\'') {
      kind = first == '"' ? Kind.QUOTED_NAME : Kind.STRING;
      value = readQuoted(String.valueOf(first));
    } else if (text.startsWith("$$", start)) {
      kind = Kind.STRING;
      end = after("$$", start + 2, "a string");
      value = text.substring(start + 2, end - 2);
    } else {
      kind = isWordPart(first) ? Kind.WORD : Kind.SYMBOL;
      do {
        end++;
      } while (kind == Kind.WORD && end < text.length() && isWordPart(text.charAt(end)));
      value = text.substring(start, end).toLowerCase(Locale.ROOT);
    }
  }

  private String readQuoted(String quote) {
    do {
      end = after(quote, end + 1, "a quotation");
    } while (text.startsWith(quote, end));
    return text.substring(start + 1, end - 1).replace(quote + quote, quote);
  }

  private void skipBlanks() {
    while (end < text.length()) {
      start = end;
      if (isBlank(text.charAt(end))) {
        end++;
      } else if (text.startsWith("--", end) || text.startsWith("//", end)) {
        int newline = text.indexOf('\n', end);
        end = newline < 0 ? text.length() : newline;
      } else if (text.startsWith("/*", end)) {
        int close = after("*/", end + 2, "a comment");
        Matcher legacy = LEGACY_TABLE.matcher(text).region(end, close);
        end = legacy.lookingAt() ? legacy.end() : close;
      } else if (text.startsWith("*/", end)) {
        end += 2;
      } else {
        return;
      }
    }
  }

  private int after(String closing, int from, String what) {
    int found = text.indexOf(closing, from);
    if (found < 0) {
      throw error(start, what + " is never closed");
    }
    return found + closing.length();
  }

  /** Editors add a byte order mark, and text copied from the web has non-breaking spaces. */
  private static boolean isBlank(char c) {
    return Character.isWhitespace(c) || Character.isSpaceChar(c) || c == '\uFEFF';
  }

  private static boolean isWordPart(char c) {
    return c == '_' || (c < 128 && Character.isLetterOrDigit(c));
  }
}
