package io.colonnade.jobs.shell;

import io.colonnade.connector.options.Secrets;
import java.time.Instant;
import java.util.regex.Pattern;
import org.jline.reader.impl.history.DefaultHistory;

/** A history that leaves out every entry that may hold a secret. */
final class SecretFreeHistory extends DefaultHistory {
  private static final Pattern HINTS =
      Pattern.compile(
          "(?i)secret|passw|passphrase|pwd|token|credential|(access|account|api|private)[._-]?key"
              + "|aes_(en|de)crypt|\\bsig=|://[^/\\s:]*+:[^@\\s]*+@");

  /** The token of a partition is no secret. */
  private static final Pattern RING_TOKEN = Pattern.compile("(?i)\\b_token\\b|\\btoken\\s*+\\(");

  private static final Pattern BETWEEN_NAMES = Pattern.compile("[^\\w.-]+");

  private final Pattern secretNames;

  /** A name that the session's {@code spark.redaction.regex} finds is taken for a secret's too. */
  SecretFreeHistory(String redaction) {
    secretNames = Pattern.compile(Secrets.PATTERN + (redaction.isEmpty() ? "" : "|" + redaction));
  }

  @Override
  public void add(Instant time, String entry) {
    String text = RING_TOKEN.matcher(entry).replaceAll(" ");
    if (!HINTS.matcher(text).find()
        && BETWEEN_NAMES.splitAsStream(text).noneMatch(secretNames.asPredicate())) {
      super.add(time, entry);
    }
  }
}
