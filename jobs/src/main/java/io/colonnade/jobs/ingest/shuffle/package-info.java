/** Sorts readings and drops duplicates by shuffling arrays of them instead of rows. */
package io.colonnade.jobs.ingest.shuffle;
