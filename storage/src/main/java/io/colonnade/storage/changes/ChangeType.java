package io.colonnade.storage.changes;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.colonnade.storage.model.vector.Vector;
import java.util.Locale;

/** The values of {@code _change_type}, which are those of Delta Lake's change data feed. */
enum ChangeType {
  INSERT,
  DELETE,
  UPDATE_PREIMAGE,
  UPDATE_POSTIMAGE;

  @SuppressWarnings("ImmutableEnumChecker") // It is never handed out.
  private final byte[] text = name().toLowerCase(Locale.ROOT).getBytes(UTF_8);

  void appendTo(Vector vector) {
    vector.append(text, 0, text.length);
  }
}
