/**
 * One pass over each key's time series, as an operator of Spark's. Where a table already stores
 * each series as a partition, the operator takes the scan's batches as they come. Any other input
 * is shuffled and sorted first. Nothing here knows of heart rates.
 */
package io.colonnade.jobs.series;
