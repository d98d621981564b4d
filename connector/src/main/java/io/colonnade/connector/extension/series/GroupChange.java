package io.colonnade.connector.extension.series;

import io.colonnade.connector.extension.series.Code.Value;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StringType;

/** The code that notices when a row begins a new group. */
final class GroupChange {
  private final Code code;

  /** Names the flag that is set once there is a group. */
  final String started;

  /** The values of the present group. */
  final List<Value> last;

  /**
   * For each string, the object last seen with that value. A scan gives the same object for all
   * rows of a partition in a batch, so a key's bytes are seldom compared.
   */
  private final Map<Value, String> seen = new HashMap<>();

  GroupChange(Code code, List<DataType> types) {
    this.code = code;
    started = code.field("boolean", "false");
    last = types.stream().map(code::field).toList();
    last.stream()
        .filter(value -> value.type() instanceof StringType)
        .forEach(value -> seen.put(value, code.field("UTF8String", "null")));
  }

  /** If the values differ from the present group's, runs one statement before and one after. */
  String onChange(List<Value> values, CharSequence before, CharSequence after) {
    StringBuilder same = new StringBuilder(started);
    StringBuilder remember = new StringBuilder();
    for (int i = 0; i < values.size(); i++) {
      Value now = values.get(i);
      Value old = last.get(i);
      String equal = code.context.genEqual(now.type(), now.name(), old.name());
      String keep = code.keep(now, old);
      String object = seen.get(old);
      if (object != null) {
        equal = "%s == %s || ((%s) && (%2$s = %1$s) != null)".formatted(now.name(), object, equal);
        keep =
            "if (%s || %s != %s) {\n%s%3$s = %2$s;\n}\n"
                .formatted(now.isNull(), now.name(), object, keep);
      }
      same.append(" && %s == %s && (%1$s || (%s))".formatted(now.isNull(), old.isNull(), equal));
      remember.append(keep);
    }
    return "if (!(%s)) {\n%s\n%s = true;\n%s%s\n}\n"
        .formatted(same, before, started, remember, after);
  }
}
