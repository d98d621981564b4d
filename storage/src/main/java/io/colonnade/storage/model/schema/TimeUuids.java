package io.colonnade.storage.model.schema;

/** The time in a version 1 UUID, which counts ticks of 100 nanoseconds since 15 October 1582. */
public final class TimeUuids {
  private static final long TICKS_A_MICRO = 10;
  private static final long FIRST_MICROS = -12_219_292_800_000_000L;
  private static final long LAST_TICK = (1L << 60) - 1;

  /** The last microsecond since 1970 that a UUID can hold, in the year 5236. */
  public static final long LAST_MICROS = FIRST_MICROS + LAST_TICK / TICKS_A_MICRO;

  private TimeUuids() {}

  /** Microseconds since 1970, rounded down. */
  public static long micros(byte[] uuid) {
    long high = BigEndian.getLong(uuid, 0);
    return FIRST_MICROS + (ValueOrder.timeFirst(high) & LAST_TICK) / TICKS_A_MICRO;
  }

  /** The lowest timeuuid of this microsecond or later, which is not after {@link #LAST_MICROS}. */
  public static byte[] lowest(long micros) {
    // The low bytes of a timeuuid compare as signed numbers.
    return of((Math.max(micros, FIRST_MICROS) - FIRST_MICROS) * TICKS_A_MICRO, 0x8080808080808080L);
  }

  public static byte[] highest() {
    return of(LAST_TICK, 0x7F7F7F7F7F7F7F7FL);
  }

  private static byte[] of(long ticks, long low) {
    byte[] uuid = new byte[UuidText.BYTES];
    BigEndian.putLong(
        uuid, 0, (ticks << 32) | ((ticks >>> 16) & 0xFFFF0000L) | 0x1000 | (ticks >>> 48));
    BigEndian.putLong(uuid, Long.BYTES, low);
    return uuid;
  }
}
