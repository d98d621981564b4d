package io.colonnade.jobs.ingest.formats;

/** Why one line cannot be stored. A file may hold millions, so it records no stack trace. */
public final class BadLineException extends RuntimeException {
  public static final String NOT_UTF_8 =
      "is not UTF-8. Name a text file's encoding, as in --encoding windows-1252";

  private static final long serialVersionUID = 1L;
  private static final int SHOWN_LENGTH = 60;

  public BadLineException(String reason) {
    super(reason, null, false, false);
  }

  /** A reason such as: the rate "abc" is not a number. */
  public BadLineException(String what, String value, String problem) {
    this("the %s \"%s\" %s".formatted(what, shown(value), problem));
  }

  /** Text from a file, made fit for one line of a terminal. */
  public static String shown(String text) {
    String start = text.length() > SHOWN_LENGTH ? text.substring(0, SHOWN_LENGTH) + "..." : text;
    return start.replaceAll("\\p{Cntrl}", "?");
  }
}
