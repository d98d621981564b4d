package io.colonnade.jobs.output;

import io.colonnade.jobs.heartrate.LossCheck;
import java.util.Optional;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/**
 * The rows of an analysis, one for each pet and time.
 *
 * @param definition what the rows mean; a table or folder holds results of only one definition
 * @param scope selects the pets and times of this run, and so the stored rows that it replaces
 */
public record Result(String definition, Dataset<Row> rows, LossCheck lossCheck, Column scope) {
  public String timeColumn() {
    return lossCheck.timeColumn();
  }

  public Result withRows(Dataset<Row> other) {
    return new Result(definition, other, lossCheck, scope);
  }

  /**
   * The stored rows in scope that must stay although their readings are gone, if there are any.
   * Stops the run if there are some and the user has not said what to do with them.
   */
  Optional<Dataset<Row>> toKeep(Dataset<Row> stored, Rerun rerun, String output) {
    if (rerun.removesMissing()) {
      return Optional.empty();
    }
    // A checkpoint, because Spark would compute a cached result again once its table changes.
    Dataset<Row> missing = lossCheck.missing(stored.where(scope), rows).localCheckpoint();
    long count = missing.count();
    if (count == 0) {
      return Optional.empty();
    }
    rerun.requireKeep(output, Counts.of(count, lossCheck.noun()));
    return Optional.of(missing);
  }
}
