package io.colonnade.jobs.ingest.formats;

import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The columns that the user named. One that is null is found by its usual names.
 *
 * @param petColumn empty if no column is to be taken for the pet
 * @param zoneColumn likewise
 * @param pet the pet of files that have no pet column
 * @param rateTypes further names for a heart rate, in a file of several measures
 * @param measures the table's other columns
 */
public record ColumnChoice(
    @Nullable String petColumn,
    @Nullable String timeColumn,
    @Nullable String rateColumn,
    @Nullable String zoneColumn,
    @Nullable String pet,
    List<String> rateTypes,
    List<Measure> measures)
    implements Serializable {
  public ColumnChoice withoutPetColumn() {
    return new ColumnChoice("", timeColumn, rateColumn, zoneColumn, pet, rateTypes, measures);
  }

  public ColumnChoice withoutZoneColumn() {
    return new ColumnChoice(petColumn, timeColumn, rateColumn, "", pet, rateTypes, measures);
  }
}
