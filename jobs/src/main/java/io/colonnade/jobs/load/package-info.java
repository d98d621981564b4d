/**
 * Turns CSV, JSON and Parquet into the rows of any table, by column name.
 *
 * <p>Every record is converted and checked before anything is written. A value is stored as it is,
 * or the change is counted, or its line is bad. Parquet comes through Spark's reader. Text is cut
 * into records as for {@code ingest}, because Spark's readers do not know a record's line, and let
 * one open quote swallow the lines after it.
 */
package io.colonnade.jobs.load;
