/**
 * Sorts rows and partitions that arrive in any order into sorted runs of raw cells, in bounded
 * memory. A row occurs once in a run, and the caller merges the runs.
 */
package io.colonnade.storage.sstable.bulk;
