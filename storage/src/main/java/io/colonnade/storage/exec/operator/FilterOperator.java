package io.colonnade.storage.exec.operator;

import io.colonnade.storage.exec.predicate.Condition;
import io.colonnade.storage.exec.predicate.Matcher;
import io.colonnade.storage.model.vector.Batch;
import io.colonnade.storage.table.BatchReader;
import io.colonnade.storage.table.Field;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Keeps the rows that pass a condition. A batch in which every row passes is not copied. */
public final class FilterOperator extends Operator {
  private final Matcher matcher;
  private final Batch output;
  private boolean[] passed = new boolean[0];
  private int[] rows = new int[0];
  private int[] runs = new int[0];

  /**
   * The output has only the first {@code filteredFields} fields. The others serve only the
   * condition.
   */
  public FilterOperator(
      BatchReader input, List<Field> fields, int filteredFields, Condition condition) {
    super(input);
    matcher = Matcher.of(condition, fields);
    output = Field.newBatch(fields.subList(0, filteredFields));
  }

  @Override
  public @Nullable Batch next() {
    for (Batch batch = input.next(); batch != null; batch = input.next()) {
      if (passed.length < batch.rows()) {
        passed = new boolean[Math.max(batch.rows(), 2 * passed.length)];
        rows = new int[passed.length];
        runs = new int[passed.length];
      }
      if (matcher.match(batch, passed)) {
        return batch;
      }
      select(batch);
      if (output.rows() == batch.rows()) {
        return batch;
      }
      if (output.rows() > 0) {
        return gather(batch);
      }
    }
    return null;
  }

  /** Lists the rows and runs that pass, and creates the output's runs. */
  private void select(Batch batch) {
    output.clear();
    boolean[] marks = passed;
    int[] selected = rows;
    int count = 0;
    int row = 0;
    for (int run = 0; run < batch.runs(); run++) {
      for (int end = batch.runEnd(run); row < end; row++) {
        selected[count] = row;
        count += marks[row] ? 1 : 0;
      }
      if (count > output.rows()) {
        runs[output.runs()] = run;
        output.startRun();
        output.addRows(count - output.rows());
      }
    }
  }

  private Batch gather(Batch batch) {
    for (int column = 0; column < output.columns(); column++) {
      if (batch.isPerRun(column)) {
        output.vector(column).appendFrom(batch.vector(column), runs, output.runs());
      } else {
        output.vector(column).appendFrom(batch.vector(column), rows, output.rows());
      }
    }
    return output;
  }
}
