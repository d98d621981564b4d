package io.colonnade.connector.extension.series;

import io.colonnade.connector.extension.series.Code.Value;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.codegen.CodeGenerator;
import org.apache.spark.sql.types.DataType;

/**
 * The code that keeps some columns in a {@link WindowBuffer}. A row's longs are its primitive
 * values, and then one bit for each that says whether it is null.
 */
final class BufferCode {
  private final Code code;
  private final List<Attribute> primitives;
  private final List<Attribute> others;

  /** The name of the buffer. */
  final String name;

  BufferCode(Code code, List<Attribute> columns) {
    this.code = code;
    primitives = columns.stream().filter(BufferCode::isPrimitive).toList();
    others = columns.stream().filter(column -> !isPrimitive(column)).toList();
    int width = primitives.size() + (primitives.size() + 63) / 64;
    String type = WindowBuffer.class.getName();
    name = code.field(type, "new %s(%s, %s)".formatted(type, width, !others.isEmpty()));
  }

  String add(Map<ExprId, Value> values) {
    StringBuilder out = new StringBuilder();
    String packed =
        others.isEmpty()
            ? "null"
            : code.pack(others.stream().map(column -> Code.valueOf(column, values)).toList(), out);
    String row = code.context.freshName("row");
    out.append("long %s = %s.add(%s);\n".formatted(row, name, packed));
    String slot = slots(row, out);
    for (int i = 0; i < primitives.size(); i++) {
      Value value = Code.valueOf(primitives.get(i), values);
      String bits =
          switch (value.javaType()) {
            case "boolean" -> "%s ? 1L : 0L";
            case "float" -> "Float.floatToRawIntBits(%s)";
            case "double" -> "Double.doubleToRawLongBits(%s)";
            default -> "%s";
          };
      out.append(slot.formatted(i) + " = " + bits.formatted(value.name()) + ";\n");
      out.append(slot.formatted(primitives.size() + i / 64))
          .append(i % 64 == 0 ? " = " : " |= ")
          .append("%s ? 1L << %s : 0L;\n".formatted(value.isNull(), i % 64));
    }
    return out.toString();
  }

  /** Reads some columns of a row into local variables. */
  Map<ExprId, Value> read(String row, List<Attribute> wanted, StringBuilder out) {
    Map<ExprId, Value> values = new HashMap<>();
    String slot = wanted.stream().anyMatch(BufferCode::isPrimitive) ? slots(row, out) : "";
    String packed = code.context.freshName("others");
    if (!wanted.stream().allMatch(BufferCode::isPrimitive)) {
      out.append("UnsafeRow %s = %s.others(%s);\n".formatted(packed, name, row));
    }
    for (Attribute column : wanted) {
      DataType type = column.dataType();
      if (!isPrimitive(column)) {
        values.put(column.exprId(), code.unpack(packed, indexOf(column, others), type, out));
        continue;
      }
      int i = indexOf(column, primitives);
      String value =
          switch (CodeGenerator.javaType(type)) {
            case "boolean" -> "%s != 0L";
            case "float" -> "Float.intBitsToFloat((int) %s)";
            case "double" -> "Double.longBitsToDouble(%s)";
            default -> "(" + CodeGenerator.javaType(type) + ") %s";
          };
      String isNull =
          "(%s & 1L << %s) != 0L".formatted(slot.formatted(primitives.size() + i / 64), i % 64);
      values.put(
          column.exprId(), code.local(type, isNull, value.formatted(slot.formatted(i)), out));
    }
    return values;
  }

  /** Finds a row's longs, and returns the code of one of them with {@code %s} for its index. */
  private String slots(String row, StringBuilder out) {
    String numbers = code.context.freshName("numbers");
    String offset = code.context.freshName("offset");
    out.append(
        "long[] %s = %s.numbers(%s);\nint %s = %2$s.offset(%3$s);\n"
            .formatted(numbers, name, row, offset));
    return numbers + "[" + offset + " + %s]";
  }

  private static int indexOf(Attribute column, List<Attribute> columns) {
    return columns.stream().map(Attribute::exprId).toList().indexOf(column.exprId());
  }

  private static boolean isPrimitive(Attribute column) {
    return CodeGenerator.isPrimitiveType(column.dataType());
  }
}
