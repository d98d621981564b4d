package io.colonnade.jobs.heartrate;

import java.nio.charset.StandardCharsets;
import java.text.Normalizer;
import java.util.Locale;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** How any id becomes a pet's UUID, and the table that keeps the originals. */
public final class PetIds {
  public static final String TABLE = "pets";
  public static final String ORIGINAL_ID = "original_id";
  public static final String CQL = "pet_chip_id uuid PRIMARY KEY, original_id text";

  private static final Pattern UUID_TEXT =
      Pattern.compile("\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");
  private static final Pattern WHOLE_NUMBER = Pattern.compile("(\\d++)[.,]00?");

  private PetIds() {}

  /**
   * A UUID in lower case: the id itself, or else the version 3 UUID of its UTF-8 bytes. Spellings
   * that depend on how a file was saved give the same UUID: 7 and 7.0, and Unicode's forms of a
   * letter.
   */
  public static String uuid(String id) {
    if (UUID_TEXT.matcher(id).matches()) {
      return id.toLowerCase(Locale.ROOT);
    }
    String name = Normalizer.normalize(id, Normalizer.Form.NFKC);
    Matcher number = WHOLE_NUMBER.matcher(name);
    byte[] bytes = (number.matches() ? number.group(1) : name).getBytes(StandardCharsets.UTF_8);
    return UUID.nameUUIDFromBytes(bytes).toString();
  }

  /** A key that is equal for ids that differ only in letter case, punctuation or leading zeros. */
  public static String likeness(String id) {
    return id.toLowerCase(Locale.ROOT).replaceAll("^0+|[^\\p{L}\\p{N}]", "");
  }
}
