/** Parses times in the spellings that trackers and spreadsheets use. */
package io.colonnade.jobs.ingest.time;
