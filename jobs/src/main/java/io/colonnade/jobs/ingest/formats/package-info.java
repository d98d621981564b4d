/** Cuts CSV, JSON Lines and Parquet files into records of text, and finds their columns. */
package io.colonnade.jobs.ingest.formats;
