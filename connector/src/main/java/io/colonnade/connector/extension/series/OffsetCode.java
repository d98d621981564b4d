package io.colonnade.connector.extension.series;

import io.colonnade.connector.extension.series.Code.Value;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.FrameLessOffsetWindowFunction;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.types.NullType;

/** The code of {@code lag} and {@code lead}. */
final class OffsetCode implements WindowCall {
  private final Code code;
  private final Expression input;
  private final Expression fallback;
  private final long offset;
  private final Value result;

  OffsetCode(Code code, FrameLessOffsetWindowFunction function, boolean mirrored) {
    this.code = code;
    input = function.input();
    fallback = (Expression) function.productElement(2);
    offset = (mirrored ? -1L : 1L) * (Integer) function.offset().eval(null);
    result = code.field(function.dataType());
  }

  static boolean takes(FrameLessOffsetWindowFunction function) {
    return !function.ignoreNulls()
        && function.offset() instanceof Literal offset
        && offset.value() instanceof Integer
        && AggregateCode.hasCode(function);
  }

  @Override
  public List<Attribute> inputs() {
    return Code.inputs(List.of(input, fallback));
  }

  @Override
  public boolean looksAhead() {
    return offset > 0;
  }

  @Override
  public String enter(String cursor) {
    return "";
  }

  @Override
  public String compute(String cursor, Rows rows) {
    return """
        long other = %1$s.row + (%2$sL);
        if (other >= %1$s.start && other < %1$s.end) {
          %3$s
          return true;
        }
        if (other >= %1$s.end && !%1$s.complete) return false;
        %4$s
        return true;
        """
        .formatted(cursor, offset, set(input, "other", rows), set(fallback, cursor + ".row", rows));
  }

  private String set(Expression expression, String row, Rows rows) {
    if (expression.dataType() instanceof NullType) {
      return result.isNull() + " = true;";
    }
    StringBuilder out = new StringBuilder();
    Value value =
        code.evaluate(expression, rows.read(row, Code.inputs(List.of(expression)), out), out);
    return out.append(result.assign(value)).toString();
  }

  @Override
  public Value result() {
    return result;
  }

  @Override
  public String oldest(String cursor) {
    return "%s.row + (%sL)".formatted(cursor, offset);
  }
}
