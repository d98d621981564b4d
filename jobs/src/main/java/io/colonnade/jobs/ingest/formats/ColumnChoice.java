package io.colonnade.jobs.ingest.formats;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * The columns that the user named. One that is null is found by its usual names.
 *
 * @param petColumn empty if no column is to be taken for the pet
 * @param pet the pet of files that have no pet column
 */
public record ColumnChoice(
    @Nullable String petColumn,
    @Nullable String timeColumn,
    @Nullable String rateColumn,
    @Nullable String pet)
    implements Serializable {}
