package io.colonnade.jobs.ingest.shuffle;

import io.colonnade.jobs.heartrate.PetIds;
import io.colonnade.jobs.ingest.formats.BadLineException;
import io.colonnade.jobs.ingest.formats.TextSpan;
import io.colonnade.storage.model.schema.UuidText;
import java.nio.ByteBuffer;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A pet as the input names it. */
public final class Pet {
  private static final int MAX_ID_LENGTH = 1000;
  private static final Pattern ROUNDED_NUMBER = Pattern.compile("\\d([.,]\\d+)?[eE]\\+\\d+");
  private static final Set<String> NO_ID =
      Set.of("", "NULL", "null", "NaN", "nan", "None", "NA", "<NA>", "N/A", "n/a", "#N/A");

  final TextSpan id;
  final UUID uuid;
  final boolean isOwnUuid;

  /** Set by its first reading. Other spellings of the id share it. */
  @Nullable Series series;

  private boolean used;

  /** Throws {@link BadLineException} if the id cannot be trusted. */
  Pet(TextSpan id) {
    UUID own = asUuid(id);
    this.id = id.copy();
    this.uuid = own != null ? own : UUID.fromString(PetIds.uuid(checked(id.toString())));
    this.isOwnUuid = own != null;
  }

  /** This avoids a pattern, which would be most of the work when pets have few readings. */
  private static @Nullable UUID asUuid(TextSpan id) {
    ByteBuffer bytes = ByteBuffer.allocate(UuidText.BYTES);
    return UuidText.parse(id.bytes(), id.start(), id.end() - id.start(), bytes.array(), 0)
        ? new UUID(bytes.getLong(), bytes.getLong())
        : null;
  }

  private static String checked(String id) {
    if (NO_ID.contains(id)) {
      throw new BadLineException("it has no pet id");
    }
    if (id.length() > MAX_ID_LENGTH) {
      throw new BadLineException("pet id", id, "is over " + MAX_ID_LENGTH + " characters long");
    }
    // In both cases different pets may have ended up with the same text.
    if (id.indexOf('\uFFFD') >= 0) {
      throw new BadLineException("pet id", id, BadLineException.NOT_UTF_8);
    }
    if (ROUNDED_NUMBER.matcher(id).matches()) {
      throw new BadLineException("pet id", id, "was rounded by a spreadsheet. Save ids as text");
    }
    return id;
  }

  /** The id as the input has it. */
  public String id() {
    return id.toString();
  }

  public String uuid() {
    return uuid.toString();
  }

  /** Notes a reading of this pet, and tells whether it is the first since the last drain. */
  public boolean markUsed() {
    boolean first = !used;
    used = true;
    return first;
  }

  /** Enough of the UUID to count pets by. */
  public long fingerprint() {
    return 31 * uuid.getMostSignificantBits() + uuid.getLeastSignificantBits();
  }
}
