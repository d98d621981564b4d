package io.colonnade.storage.model.schema;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.TreeSet;
import org.apache.cassandra.db.marshal.AbstractType;
import org.apache.cassandra.db.marshal.TypeParser;

/** Seeded types and valid values of them, drawn so that equal prefixes are common. */
public final class RandomTypes {
  private static final List<ScalarType> SCALARS =
      List.of(ScalarType.values()).stream()
          .filter(type -> type != ScalarType.COUNTER && type != ScalarType.EMPTY)
          .toList();
  private static final double[] REALS = {
    0, -0.0, 1, -1, 1e-9, 1e30, Double.NaN, Double.NEGATIVE_INFINITY
  };
  private static final String[] TEXTS = {"", "a", "b", "'", "\"", "é", "\uFFFD", "😀"};

  private final Random random;
  private int userTypes;

  public RandomTypes(long seed) {
    random = new Random(seed);
  }

  static AbstractType<?> inCassandra(CqlType type) {
    return TypeParser.parse(MarshalNames.format(type, "ks"));
  }

  public CqlType type(int depth) {
    boolean frozen = random.nextBoolean();
    return switch (depth == 0 ? -1 : random.nextInt(9)) {
      case 0 -> new CqlType.ListOf(type(depth - 1), frozen);
      case 1 -> new CqlType.SetOf(type(depth - 1), frozen);
      case 2 -> new CqlType.MapOf(type(depth - 1), type(depth - 1), frozen);
      case 3 -> new CqlType.Tuple(List.of(type(depth - 1), type(depth - 1)));
      case 4 ->
          new CqlType.UserType(
              "Type" + userTypes++,
              List.of("a", "B c"),
              List.of(type(depth - 1), type(depth - 1)),
              frozen);
      case 5 ->
          new CqlType.VectorOf(random.nextBoolean() ? ScalarType.FLOAT : ScalarType.VARINT, 2);
      default -> SCALARS.get(random.nextInt(SCALARS.size()));
    };
  }

  byte[] value(CqlType type) {
    if (type instanceof ScalarType scalar) {
      return scalar(scalar);
    }
    Values parts = new Values();
    if (type instanceof CqlType.Struct struct) {
      struct.fields().forEach(field -> parts.add(random.nextInt(4) == 0 ? null : value(field)));
    } else {
      for (byte[] element : elements(type)) {
        parts.add(element);
        if (type instanceof CqlType.MapOf map) {
          parts.add(value(map.value()));
        }
      }
    }
    Values joined = new Values();
    Parts.join(type, parts, joined);
    return joined.get(0);
  }

  private List<byte[]> elements(CqlType type) {
    CqlType element = type.parts().get(0);
    List<byte[]> elements = new ArrayList<>();
    for (int i = type instanceof CqlType.VectorOf vector ? vector.dimension() : random.nextInt(3);
        i > 0;
        i--) {
      elements.add(value(element));
    }
    if (type instanceof CqlType.ListOf || type instanceof CqlType.VectorOf) {
      return elements;
    }
    AbstractType<?> order = inCassandra(element);
    TreeSet<byte[]> sorted =
        new TreeSet<>((a, b) -> order.compare(ByteBuffer.wrap(a), ByteBuffer.wrap(b)));
    sorted.addAll(elements);
    return List.copyOf(sorted);
  }

  private byte[] scalar(ScalarType type) {
    return switch (type) {
      case ASCII -> (TEXTS[random.nextInt(5)] + TEXTS[random.nextInt(5)]).getBytes(UTF_8);
      case TEXT -> (TEXTS[random.nextInt(8)] + TEXTS[random.nextInt(8)]).getBytes(UTF_8);
      case BLOB -> bytes(random.nextInt(4));
      case BOOLEAN -> new byte[] {(byte) random.nextInt(2)};
      case FLOAT ->
          ByteBuffer.allocate(4).putFloat((float) REALS[random.nextInt(REALS.length)]).array();
      case DOUBLE -> ByteBuffer.allocate(8).putDouble(REALS[random.nextInt(REALS.length)]).array();
      case VARINT -> new BigInteger(bytes(1 + random.nextInt(12))).toByteArray();
      case DECIMAL ->
          ByteBuffer.allocate(5)
              .putInt(random.nextInt(5) - 2)
              .put((byte) (10 * (random.nextInt(21) - 10) / (1 + 9 * random.nextInt(2))))
              .array();
      case INET -> bytes(random.nextBoolean() ? 4 : 16);
      case TIME -> ByteBuffer.allocate(8).putLong(random.nextLong(86_400_000_000_000L)).array();
      case TIMESTAMP, LEGACY_DATE ->
          ByteBuffer.allocate(8)
              .putLong(random.nextLong(-2_000_000_000_000L, 4_000_000_000_000L))
              .array();
      case DATE ->
          ByteBuffer.allocate(4)
              .putInt(Integer.MIN_VALUE + random.nextInt(-50_000, 50_000))
              .array();
      case DURATION -> {
        int sign = random.nextBoolean() ? 1 : -1;
        yield DurationText.encode(
            sign * random.nextInt(30), sign * random.nextInt(3), sign * random.nextLong(1L << 50));
      }
      case UUID, TIMEUUID, LEXICAL_UUID -> {
        byte[] uuid = bytes(16);
        uuid[6] =
            (byte)
                (type == ScalarType.TIMEUUID || random.nextBoolean()
                    ? 0x10 | (uuid[6] & 0xF)
                    : uuid[6]);
        yield uuid;
      }
      default -> bytes(type.width());
    };
  }

  private byte[] bytes(int length) {
    byte[] bytes = new byte[length];
    for (int i = 0; i < length; i++) {
      bytes[i] = (byte) (random.nextInt(Math.max(1, length / 3)) == 0 ? random.nextInt() : 0);
    }
    return bytes;
  }
}
