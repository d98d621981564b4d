package io.colonnade.jobs.ingest.formats;

import java.io.Serializable;
import java.math.BigDecimal;
import java.util.Locale;
import java.util.regex.Pattern;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.NumericType;
import org.jspecify.annotations.Nullable;

/** A column of the table, beside the rate, that a file's column of the same name can fill. */
public record Measure(String name, DataType type) implements Serializable {
  private static final Pattern NUMBER =
      Pattern.compile("[+-]?(\\d{1,40}([.,]\\d{0,40})?|[.,]\\d{1,40})([eE][+-]?\\d{1,3})?");
  private static final Pattern THOUSANDS = Pattern.compile("[+-]?[1-9]\\d{0,2}[.,]\\d{3}");

  public static boolean canFill(DataType type) {
    return type instanceof NumericType
        || type.equals(DataTypes.StringType)
        || type.equals(DataTypes.BooleanType);
  }

  public static boolean keepsFractions(DataType type) {
    return type.equals(DataTypes.DoubleType)
        || type.equals(DataTypes.FloatType)
        || (type instanceof DecimalType decimal && decimal.scale() > 0);
  }

  /** The cell as text that Spark casts to the type, or null if it has no value. */
  public @Nullable String parse(String cell) {
    if (type.equals(DataTypes.StringType)) {
      if (cell.indexOf('\uFFFD') >= 0) {
        throw new BadLineException(name, cell, BadLineException.NOT_UTF_8);
      }
      return cell.isEmpty() ? null : cell;
    }
    if (RateParser.isNoValue(cell)) {
      return null;
    }
    if (type.equals(DataTypes.BooleanType)) {
      return switch (cell.toLowerCase(Locale.ROOT)) {
        case "true", "yes", "1" -> "true";
        case "false", "no", "0" -> "false";
        default -> throw new BadLineException(name, cell, "is neither true nor false");
      };
    }
    return number(cell).stripTrailingZeros().toPlainString();
  }

  /** The cell as a number that fits the type. */
  public BigDecimal number(String cell) {
    if (mayBeThousands(cell)) {
      throw new BadLineException(
          name, cell, "may be thousands or a fraction. Save it without a thousands separator");
    }
    if (NUMBER.matcher(cell).matches()) {
      BigDecimal number = new BigDecimal(cell.replace(',', '.'));
      if (fits(number.stripTrailingZeros())) {
        return number;
      }
    }
    throw new BadLineException(name, cell, "does not fit the table's " + type.simpleString());
  }

  public boolean mayBeThousands(String cell) {
    return (cell.contains(",") || !keepsFractions(type)) && THOUSANDS.matcher(cell).matches();
  }

  private boolean fits(BigDecimal number) {
    if (type instanceof DecimalType decimal) {
      return number.scale() <= decimal.scale()
          && number.precision() - number.scale() <= decimal.precision() - decimal.scale();
    }
    if (keepsFractions(type)) {
      return Double.isFinite(
          type.equals(DataTypes.FloatType) ? number.floatValue() : number.doubleValue());
    }
    return number.scale() <= 0
        && number.toBigInteger().bitLength() < type.defaultSize() * Byte.SIZE;
  }
}
