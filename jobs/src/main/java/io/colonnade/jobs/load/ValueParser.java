package io.colonnade.jobs.load;

import io.colonnade.jobs.ingest.IngestSettings;
import io.colonnade.jobs.ingest.formats.BadLineException;
import io.colonnade.jobs.ingest.formats.Cells;
import io.colonnade.jobs.ingest.formats.Digits;
import io.colonnade.jobs.ingest.formats.Measure;
import io.colonnade.jobs.ingest.formats.RateParser;
import io.colonnade.jobs.ingest.time.TimeParser;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.util.ArrayBasedMapData;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * Turns the values of one column into Spark's internal ones. What does not fit is a {@link
 * BadLineException}, and what changes on the way is counted.
 */
final class ValueParser {
  private static final Pattern NOT_FINITE = Pattern.compile("(?i)nan|[+-]?inf(inity)?");
  private static final Pattern OFFSET_FROM_UTC = Pattern.compile(":\\d\\d[^+-]*[+-]0*:?0*[1-9]");
  private static final Pattern ISO_DATE = Pattern.compile("\\d{4}-\\d\\d-\\d\\d");
  private static final long MILLIS_A_DAY = 86_400_000;

  /** The decimal digits that every float and every double keeps. */
  private static final int FLOAT_DIGITS = 6;

  private static final int DOUBLE_DIGITS = 15;

  private final String name;
  private final DataType columnType;
  private final boolean isText;
  private final boolean isTimeOfDay;
  private final LoadSettings settings;
  private final LoadFile file;
  private final Findings findings;
  private final Map<String, TimeParser> clocks = new HashMap<>();

  ValueParser(int column, LoadSettings settings, LoadFile file, Findings findings) {
    StructField field = settings.target().columns().fields()[column];
    String cqlType = settings.target().check().cqlType(column);
    name = field.name();
    columnType = field.dataType();
    isText = cqlType.equals("text") || cqlType.equals("ascii");
    isTimeOfDay = cqlType.equals("time");
    this.settings = settings;
    this.file = file;
    this.findings = findings;
  }

  /** The type of a column's parsed values. A decimal is text, which keeps its scale. */
  static DataType parsedType(DataType type) {
    if (type instanceof ArrayType array) {
      return DataTypes.createArrayType(parsedType(array.elementType()));
    } else if (type instanceof MapType map) {
      return DataTypes.createMapType(parsedType(map.keyType()), parsedType(map.valueType()));
    } else if (type instanceof StructType struct) {
      StructType parsed = new StructType();
      for (StructField field : struct.fields()) {
        parsed = parsed.add(field.name(), parsedType(field.dataType()));
      }
      return parsed;
    }
    return type instanceof DecimalType ? DataTypes.StringType : type;
  }

  @Nullable Object parse(@Nullable Object value) {
    if (value instanceof CsvSource.Trimmed trimmed) {
      findings.trimmed += isText ? 1 : 0;
      value = trimmed.text();
    }
    if (!isText && value instanceof String cell) {
      String text = Cells.strip(cell);
      if (text.length() <= "none".length()
          && RateParser.isNoValue(text)
          && !(isFloating(columnType) && text.equalsIgnoreCase("nan"))) {
        findings.markers += text.isEmpty() ? 0 : 1;
        return null;
      }
      if (isTimeOfDay && text.contains(":")) {
        return nanoOfDay(text);
      }
      value = text;
    }
    return convert(value, columnType);
  }

  /** Notes what the times so far have shown. */
  void finish() {
    clocks.forEach(
        (kind, clock) -> {
          findings.dateOrder = findings.dateOrder.plus(clock.dateOrder());
          findings.zoneAssumed |= kind.startsWith("time") && clock.zoneAssumed();
        });
  }

  private @Nullable Object convert(@Nullable Object value, DataType type) {
    if (value == null) {
      return null;
    } else if (value == JsonSource.Marker.REPEATED) {
      throw new BadLineException("its JSON repeats a name, in column " + name);
    } else if (type instanceof ArrayType || type instanceof MapType || type instanceof StructType) {
      return nested(value instanceof String text ? json(text) : value, type);
    } else if (value instanceof Instant time && type.equals(DataTypes.TimestampType)) {
      findings.truncated += time.equals(time.truncatedTo(ChronoUnit.MILLIS)) ? 0 : 1;
      return time.toEpochMilli() * 1000;
    } else if (value instanceof LocalDate date && type.equals(DataTypes.DateType)) {
      return (int) date.toEpochDay();
    } else if ((value instanceof byte[] && type.equals(DataTypes.BinaryType))
        || (value instanceof Double && type.equals(DataTypes.DoubleType))
        || (value instanceof Float && type.equals(DataTypes.FloatType))) {
      return value;
    } else if (value instanceof Map || value instanceof List || value instanceof byte[]) {
      throw misfit(value instanceof byte[] ? "binary" : value, type);
    }
    return scalar(
        value instanceof BigDecimal number ? number.toPlainString() : value.toString(), type);
  }

  private @Nullable Object json(String text) {
    try {
      return JsonSource.parse(text);
    } catch (IOException malformed) {
      throw new BadLineException(name, text, "is not JSON, as in [\"a\", \"b\"] or {\"a\": 1}");
    }
  }

  private Object nested(@Nullable Object value, DataType type) {
    if (type instanceof ArrayType array && value instanceof List<?> elements) {
      return array(elements, array.elementType());
    } else if (type instanceof MapType map && value instanceof Map<?, ?> entries) {
      return new ArrayBasedMapData(
          array(entries.keySet(), map.keyType()), array(entries.values(), map.valueType()));
    } else if (type instanceof StructType struct) {
      Object[] fields = new Object[struct.size()];
      if (value instanceof List<?> elements && elements.size() == fields.length) {
        Arrays.setAll(fields, i -> convert(elements.get(i), struct.fields()[i].dataType()));
        return new GenericInternalRow(fields);
      } else if (value instanceof Map<?, ?> entries) {
        for (Map.Entry<?, ?> entry : entries.entrySet()) {
          int field = Target.indexOf(List.of(struct.fieldNames()), String.valueOf(entry.getKey()));
          if (field < 0 || fields[field] != null) {
            throw misfit(value, type);
          }
          fields[field] = convert(entry.getValue(), struct.fields()[field].dataType());
        }
        return new GenericInternalRow(fields);
      }
    }
    throw misfit(value, type);
  }

  private GenericArrayData array(Collection<?> elements, DataType type) {
    return new GenericArrayData(elements.stream().map(element -> convert(element, type)).toArray());
  }

  private Object scalar(String text, DataType type) {
    if (type.equals(DataTypes.StringType)) {
      return text(text);
    } else if (type.equals(DataTypes.TimestampType)) {
      return timestamp(text);
    } else if (type.equals(DataTypes.DateType)) {
      long millis = clock("date", text, ZoneOffset.UTC).parse(text);
      // An evening in America can be midnight in UTC, which is the next day.
      if (millis % MILLIS_A_DAY != 0 || OFFSET_FROM_UTC.matcher(text).find()) {
        throw new BadLineException(
            name, text, "has a time of day, and the table keeps only a date");
      }
      return (int) (millis / MILLIS_A_DAY);
    } else if (type.equals(DataTypes.BinaryType)) {
      if (!text.matches("0[xX]\\p{XDigit}*+") || text.length() % 2 != 0) {
        throw new BadLineException(name, text, "is not a blob such as 0xCAFE");
      }
      return HexFormat.of().parseHex(text, 2, text.length());
    } else if (type.equals(DataTypes.BooleanType)) {
      String truth = new Measure(name, type).parse(text);
      if (truth == null) {
        throw misfit(text, type);
      }
      return Boolean.valueOf(truth);
    }
    return isFloating(type) ? floating(text, type) : exact(text, type);
  }

  private UTF8String text(String text) {
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      // With --encoding the decoder refuses bad bytes, so the file really has this character.
      if (c == '\uFFFD' && settings.encoding() == null && file.footer() == null) {
        throw new BadLineException(
            name,
            text,
            BadLineException.NOT_UTF_8 + ", or UTF-8 if it really has the character U+FFFD");
      } else if (Character.isSurrogate(c)
          && !Character.isSupplementaryCodePoint(text.codePointAt(i++))) {
        throw new BadLineException(name, text, "has half of a surrogate pair");
      }
    }
    return UTF8String.fromString(text);
  }

  private long timestamp(String text) {
    TimeParser clock = clock("time", text, settings.zone());
    long millis = clock.parse(text);
    if (clock.repeatMillis() != 0 && settings.repeatedHour() == null) {
      throw new BadLineException(
          name, text, "came twice when summer time ended. Pass --repeated-hour earlier or later");
    }
    findings.truncated += clock.truncated() ? 1 : 0;
    return 1000
        * (millis
            + (settings.repeatedHour() == IngestSettings.Pass.LATER ? clock.repeatMillis() : 0));
  }

  /** A pattern is for the columns that need one, so ISO's form is read beside it. */
  private TimeParser clock(String kind, String text, ZoneId zone) {
    String format = file.timeFormat();
    TimeParser clock = clocks.computeIfAbsent(kind, key -> new TimeParser(format, zone));
    return format != null && ISO_DATE.matcher(text).lookingAt() && !clock.fitsPattern(text)
        ? clocks.computeIfAbsent(kind + " in ISO", key -> new TimeParser(null, zone))
        : clock;
  }

  private long nanoOfDay(String text) {
    try {
      return LocalTime.parse(text.startsWith(":", 1) ? "0" + text : text).toNanoOfDay();
    } catch (DateTimeException e) {
      throw new BadLineException(name, text, "is not a time of day such as 07:01:00.250");
    }
  }

  private static boolean isFloating(DataType type) {
    return type.equals(DataTypes.DoubleType) || type.equals(DataTypes.FloatType);
  }

  private Object floating(String text, DataType type) {
    boolean single = type.equals(DataTypes.FloatType);
    double sign = text.startsWith("-") ? -1 : 1;
    double value;
    if (!text.isEmpty()
        && text.charAt(text.length() - 1) > '9'
        && NOT_FINITE.matcher(text).matches()) {
      value = text.equalsIgnoreCase("nan") ? Double.NaN : sign * Double.POSITIVE_INFINITY;
    } else {
      BigDecimal number = number(text, type);
      value = Math.copySign(single ? number.floatValue() : number.doubleValue(), sign);
      if (number.precision() > (single ? FLOAT_DIGITS : DOUBLE_DIGITS)
          || Math.abs(value) < Float.MIN_NORMAL) {
        MathContext digits = new MathContext(number.stripTrailingZeros().precision());
        findings.rounded += new BigDecimal(value, digits).compareTo(number) == 0 ? 0 : 1;
      }
    }
    if (single) {
      return (float) value;
    }
    return value;
  }

  private Object exact(String text, DataType type) {
    if (type instanceof DecimalType) {
      return UTF8String.fromString(number(text, type).toPlainString());
    }
    long value = Digits.value(text, 0, text.length());
    if (value < 0 || value >> (type.defaultSize() * Byte.SIZE - 1) != 0) {
      value = number(text, type).longValue();
    }
    if (type.equals(DataTypes.IntegerType)) {
      return (int) value;
    } else if (type.equals(DataTypes.ShortType)) {
      return (short) value;
    } else if (type.equals(DataTypes.ByteType)) {
      return (byte) value;
    }
    return value;
  }

  private BigDecimal number(String text, DataType type) {
    Measure measure = new Measure(name, type);
    boolean csv = file.header() != null;
    if (csv && settings.decimalComma() && type.equals(columnType)) {
      if (text.contains(".")) {
        throw new BadLineException(name, text, "has a point, which --decimal-comma rules out");
      }
      return measure.number(text.replace(',', '.'));
    }
    if (csv && Measure.keepsFractions(columnType) && measure.mayBeThousands(text)) {
      throw new BadLineException(
          name,
          text,
          "may be thousands or a fraction. Pass --decimal-comma for a fraction, or save it without separators");
    }
    // In JSON and Parquet, 2.000 is two.
    return measure.number(
        !csv && text.endsWith(".000") && measure.mayBeThousands(text) ? text + "0" : text);
  }

  private BadLineException misfit(@Nullable Object value, DataType type) {
    return new BadLineException(
        name, String.valueOf(value), "does not fit the table's " + type.simpleString());
  }
}
