package io.colonnade.storage.backend.store.volume;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.colonnade.storage.ColonnadeException;
import java.net.URLDecoder;
import java.util.HexFormat;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Encodes keyspace and table names as folder names. ASCII letters, digits, {@code _} and {@code -}
 * stand for themselves, and any other byte becomes {@code %XX}. A name therefore cannot escape its
 * folder or collide with the store's own files, whose names have a dot.
 */
public final class PathNames {
  /** Leaves room, within the 255 bytes that file systems allow, for a temporary name's suffix. */
  private static final int MAX_LENGTH = 200;

  private static final Pattern ENCODED = Pattern.compile("[\\w%-]+");
  private static final Pattern BAD_ESCAPE = Pattern.compile("%(?![0-9A-F]{2})");

  private PathNames() {}

  public static String encode(String name) {
    String encoded = escape(name);
    if (!name.equals(decode(encoded))) {
      throw new ColonnadeException(
          "'%s' cannot name a keyspace or a table: as a folder it must have 1 to %d characters"
              .formatted(name, MAX_LENGTH));
    }
    return encoded;
  }

  /** The name that a folder encodes, or null if it is not the encoding of any name. */
  public static @Nullable String decode(String folder) {
    if (folder.length() > MAX_LENGTH
        || !ENCODED.matcher(folder).matches()
        || BAD_ESCAPE.matcher(folder).find()) {
      return null;
    }
    String name = URLDecoder.decode(folder, UTF_8);
    return escape(name).equals(folder) ? name : null;
  }

  private static String escape(String name) {
    StringBuilder encoded = new StringBuilder();
    for (byte unit : name.getBytes(UTF_8)) {
      if (unit > 0 && (Character.isLetterOrDigit(unit) || unit == '_' || unit == '-')) {
        encoded.append((char) unit);
      } else {
        encoded.append('%').append(HexFormat.of().withUpperCase().toHexDigits(unit));
      }
    }
    return encoded.toString();
  }
}
