/**
 * Writes results and exports to a table, a folder of Parquet or the terminal. A rerun replaces only
 * the pets and times that it covers, and refuses a destination that holds other data.
 */
package io.colonnade.jobs.output;
