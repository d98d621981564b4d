package io.colonnade.jobs.heartrate;

import static io.colonnade.jobs.heartrate.Readings.PET;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.levenshtein;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.lower;

import io.colonnade.storage.ColonnadeException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;

/**
 * The pets that a table has readings of, or that were ingested into its keyspace.
 *
 * @param originalIds the columns of {@link PetIds}, if there is that table
 */
public record KnownPets(String table, Dataset<Row> rows, @Nullable Dataset<Row> originalIds) {
  private static final int PETS_COMPARED = 100_000;

  /**
   * Refuses a pet of the scope that is not known, and suggests the nearest.
   *
   * @param typed the scope's pets as the user wrote them
   * @param mayBeGone whether to accept an id that only the pet's deleted rows could vouch for
   */
  public void require(List<String> typed, Scope scope, boolean mayBeGone) {
    Dataset<Row> pets = rows.where(scope.petFilter()).select(PET).distinct();
    Set<String> found = new HashSet<>();
    pets.collectAsList().forEach(row -> found.add(row.get(0).toString()));
    for (int i = 0; i < typed.size(); i++) {
      String id = scope.pets().get(i);
      boolean isName = !id.equalsIgnoreCase(typed.get(i).strip());
      if (!found.contains(id)
          && (isName || !mayBeGone)
          && !has(pets, id)
          && !has(originalIds, id)) {
        throw new ColonnadeException(
            "%s has no pet '%s'%s"
                .formatted(table, typed.get(i), suggestion(typed.get(i), isName)));
      }
    }
  }

  private static boolean has(@Nullable Dataset<Row> pets, String id) {
    return pets != null && !pets.where(col(PET).equalTo(id)).isEmpty();
  }

  private String suggestion(String typed, boolean isName) {
    Dataset<Row> candidates =
        isName && originalIds != null
            ? originalIds.select(PetIds.ORIGINAL_ID)
            : rows.select(PET).distinct();
    Column id = col("id").cast("string");
    return candidates
        .limit(PETS_COMPARED)
        .toDF("id")
        .where(id.isNotNull())
        .orderBy(levenshtein(lower(id), lower(lit(typed))), id)
        .takeAsList(1)
        .stream()
        .map(row -> ". The nearest is '" + row.get(0).toString().replaceAll("\\p{Cc}", "?") + "'")
        .findFirst()
        .orElse(", nor any other");
  }
}
