package io.colonnade.storage.exec.operator;

import io.colonnade.storage.model.vector.Batch;
import io.colonnade.storage.table.BatchReader;
import org.jspecify.annotations.Nullable;

/** Stops reading after the batch in which the limit is reached. */
public final class LimitOperator extends Operator {
  private long wanted;

  public LimitOperator(BatchReader input, int rows) {
    super(input);
    wanted = rows;
  }

  @Override
  public @Nullable Batch next() {
    Batch batch = wanted > 0 ? input.next() : null;
    if (batch != null) {
      wanted -= batch.rows();
    }
    return batch;
  }
}
