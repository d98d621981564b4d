package io.colonnade.storage.backend.store.volume;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.colonnade.storage.ColonnadeException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.CRC32;

/**
 * The format of the store's metadata files: a JSON object that starts with the format version and a
 * CRC32 of everything after it. A field that is missing or has the wrong type is an error, never a
 * default.
 */
public final class ChecksummedJson {
  public static final int FORMAT_VERSION = 2;
  public static final int MAX_BYTES = 64 << 20;

  private static final ObjectMapper MAPPER = new ObjectMapper();
  private static final String START = "{\"formatVersion\":%s,\"crc32\":\"%08x\",";
  private static final int START_BYTES = START.formatted(1, 0).length();
  private static final Pattern VERSION = Pattern.compile("\\{\"formatVersion\":(\\d{1,9}),");

  private ChecksummedJson() {}

  public static ObjectNode object() {
    return MAPPER.createObjectNode();
  }

  public static byte[] serialize(ObjectNode object, int format) throws IOException {
    byte[] body = MAPPER.writeValueAsBytes(object);
    if (body.length > MAX_BYTES - START_BYTES) {
      throw new IOException(
          "its manifest would be larger than the limit of " + MAX_BYTES + " bytes");
    }
    return seal(Arrays.copyOfRange(body, 1, body.length), format);
  }

  /** Puts the format version and the checksum in front of the rest of a file. */
  public static byte[] seal(byte[] rest, int format) {
    CRC32 checksum = new CRC32();
    checksum.update(rest);
    return ByteBuffer.allocate(START_BYTES + rest.length)
        .put(START.formatted(format, checksum.getValue()).getBytes(UTF_8))
        .put(rest)
        .array();
  }

  /** Returns the part of a file after its checksum. */
  public static byte[] unseal(byte[] content) {
    return Arrays.copyOfRange(content, Math.min(START_BYTES, content.length), content.length);
  }

  /** Checks and decodes a file; {@code source} names it in errors. */
  public static <T> T parse(byte[] content, String source, Function<JsonNode, T> decoder) {
    Matcher version =
        VERSION.matcher(new String(content, 0, Math.min(START_BYTES, content.length), UTF_8));
    int format = version.lookingAt() ? Math.max(1, Integer.parseInt(version.group(1))) : 1;
    if (format > FORMAT_VERSION) {
      throw new ColonnadeException(
          "%s has format version %s, and this release reads up to %d; use a later Colonnade"
              .formatted(source, version.group(1), FORMAT_VERSION));
    }
    if (!Arrays.equals(content, seal(unseal(content), format))) {
      throw new ColonnadeException(source + " is damaged: its checksum does not match");
    }
    try {
      return decoder.apply(MAPPER.readTree(content));
    } catch (IOException | IllegalArgumentException | ArithmeticException | ColonnadeException e) {
      throw new ColonnadeException(source + " is damaged: " + e.getMessage(), e);
    }
  }

  public static String text(JsonNode object, String name) {
    return field(object, name, JsonNode::isTextual).textValue();
  }

  public static long number(JsonNode object, String name) {
    return field(object, name, node -> node.isIntegralNumber() && node.canConvertToLong())
        .longValue();
  }

  public static boolean flag(JsonNode object, String name) {
    return field(object, name, JsonNode::isBoolean).booleanValue();
  }

  public static JsonNode child(JsonNode object, String name) {
    return field(object, name, JsonNode::isObject);
  }

  public static <T> List<T> list(JsonNode object, String name, Function<JsonNode, T> decoder) {
    List<T> list = new ArrayList<>();
    field(object, name, JsonNode::isArray).forEach(element -> list.add(decoder.apply(element)));
    return list;
  }

  /** An object's fields, each read by a method such as {@link #text}. */
  public static <T> Map<String, T> map(
      JsonNode object, String name, BiFunction<JsonNode, String, T> reader) {
    JsonNode child = child(object, name);
    Map<String, T> map = new TreeMap<>();
    child.fieldNames().forEachRemaining(key -> map.put(key, reader.apply(child, key)));
    return map;
  }

  private static JsonNode field(JsonNode object, String name, Predicate<JsonNode> isValid) {
    JsonNode field = object.path(name);
    if (!isValid.test(field)) {
      throw new IllegalArgumentException("field '" + name + "' is missing or invalid");
    }
    return field;
  }
}
