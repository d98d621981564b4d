package io.colonnade.jobs;

import io.colonnade.jobs.cli.RangeOptions;
import io.colonnade.jobs.cli.TableOptions;
import io.colonnade.jobs.cli.ValidOption;
import io.colonnade.jobs.heartrate.KnownPets;
import io.colonnade.jobs.heartrate.PetIds;
import io.colonnade.jobs.heartrate.RateSource;
import io.colonnade.jobs.heartrate.Readings;
import io.colonnade.jobs.heartrate.Scope;
import io.colonnade.jobs.table.CatalogTable;
import java.time.ZoneId;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;

/** The options that choose the readings of a command. */
final class ReadingsInput {
  @Mixin TableOptions table;
  @Mixin RangeOptions range;
  @Mixin ValidOption valid;

  /**
   * The readings, and the pets and times that are wanted of them.
   *
   * @param originalIds the columns of {@link PetIds}, if the keyspace has that table
   */
  record Selection(
      RateSource source, Scope scope, String petType, @Nullable Dataset<Row> originalIds) {
    /** Adds each pet's original id to a result, if those are known. */
    Dataset<Row> named(Dataset<Row> rows) {
      return originalIds == null
          ? rows
          : rows.join(originalIds, new String[] {Readings.PET}, "left");
    }
  }

  /**
   * Refuses a table that has no readings' columns, and a pet that is not known.
   *
   * @param mayBeGone whether to accept an id that only the pet's deleted rows could vouch for
   */
  Selection select(CatalogTable from, ZoneId zone, boolean mayBeGone) {
    Dataset<Row> rows = from.read(Readings.PET, Readings.TIME, Readings.RATE);
    RateSource source = RateSource.of(from.toString(), rows, valid.rates());
    String petType = from.cqlType(Readings.PET);
    Scope scope = range.scope(zone, petType.endsWith("uuid"));
    Dataset<Row> ids = originalIds(from.sibling(PetIds.TABLE), petType);
    if (!scope.pets().isEmpty()) {
      new KnownPets(from.toString(), rows, ids).require(range.typedPets(), scope, mayBeGone);
    }
    return new Selection(source, scope, petType, ids);
  }

  private static @Nullable Dataset<Row> originalIds(CatalogTable pets, String petType) {
    return pets.exists()
            && List.of(pets.read().columns()).contains(PetIds.ORIGINAL_ID)
            && pets.primaryKey().equals(List.of(Readings.PET))
            && pets.cqlType(Readings.PET).equals(petType)
        ? pets.read(Readings.PET, PetIds.ORIGINAL_ID)
        : null;
  }
}
