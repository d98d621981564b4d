/**
 * Writes a DataFrame as Parquet, a column at a time where its plan is a scan of batches. It uses
 * parquet-mr's encoders, statistics and file writer, but not its record writer, whose cost is for
 * each value even where a key stays the same for thousands of rows.
 *
 * <p>parquet-mr is Spark's own, so only what all of 1.13 to 1.17 have may be called.
 */
package io.colonnade.jobs.parquet;
