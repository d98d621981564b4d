package io.colonnade.storage.model.schema;

/** UUIDs to and from their 8-4-4-4-12 text without allocation, since keys are often UUIDs. */
public final class UuidText {
  public static final int BYTES = 16;
  public static final int CHARS = 36;

  /** Where in the text each byte's two digits are. */
  private static final int[] PLACES = {0, 2, 4, 6, 9, 11, 14, 16, 19, 21, 24, 26, 28, 30, 32, 34};

  private static final short[] DIGIT_PAIRS = new short[256];

  /** Multiplying by this repeats a byte in all eight bytes of a long. */
  private static final long EACH = 0x0101010101010101L;

  static {
    for (int i = 0; i < 256; i++) {
      DIGIT_PAIRS[i] =
          (short) ((Character.forDigit(i >> 4, 16) << 8) | Character.forDigit(i & 15, 16));
    }
  }

  private UuidText() {}

  /** Writes the lower-case text. */
  public static void format(byte[] uuid, int offset, byte[] text, int at) {
    for (int i = 0; i < BYTES; i++) {
      BigEndian.putShort(text, at + PLACES[i], DIGIT_PAIRS[uuid[offset + i] & 0xFF]);
    }
    text[at + 8] = '-';
    text[at + 13] = '-';
    text[at + 18] = '-';
    text[at + 23] = '-';
  }

  /** Parses text in either letter case. Returns false if it is not a UUID. */
  public static boolean parse(byte[] text, int offset, int length, byte[] uuid, int at) {
    if (length != CHARS
        || text[offset + 8] != '-'
        || text[offset + 13] != '-'
        || text[offset + 18] != '-'
        || text[offset + 23] != '-') {
      return false;
    }
    long first = digits(BigEndian.getLong(text, offset));
    long second = digits(twoGroups(text, offset + 9));
    long third = digits(twoGroups(text, offset + 19));
    long fourth = digits(BigEndian.getLong(text, offset + 28));
    BigEndian.putLong(uuid, at, (first << 32) | second);
    BigEndian.putLong(uuid, at + Long.BYTES, (third << 32) | fourth);
    return (first | second | third | fourth) >= 0;
  }

  /** Reads four characters, skips a hyphen and reads four more. */
  private static long twoGroups(byte[] text, int at) {
    return ((long) BigEndian.getInt(text, at) << 32)
        | (BigEndian.getInt(text, at + 5) & 0xFFFFFFFFL);
  }

  /**
   * The value of eight hexadecimal digits, or -1. Adding {@code 0x80 - c} to an ASCII character
   * sets its top bit exactly if it is at least c, so all eight are tested at once.
   */
  private static long digits(long text) {
    long lower = text | (0x20 * EACH);
    long decimals = (text + (0x80 - '0') * EACH) & ~(text + (0x7F - '9') * EACH);
    long letters = (lower + (0x80 - 'a') * EACH) & ~(lower + (0x7F - 'f') * EACH);
    long value = (text & (0xF * EACH)) + 9 * ((letters >>> 7) & EACH);
    value = (value | (value >>> 4)) & 0x00FF00FF00FF00FFL;
    value = (value | (value >>> 8)) & 0x0000FFFF0000FFFFL;
    value = (value | (value >>> 16)) & 0xFFFFFFFFL;
    return ((~(decimals | letters) | text) & (EACH << 7)) == 0 ? value : -1;
  }
}
