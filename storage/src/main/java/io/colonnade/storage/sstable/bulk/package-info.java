/**
 * Turns rows and partitions that come in any order into sorted runs of raw cells, in bounded
 * memory. Whoever takes the runs merges them; a key occurs once in a run.
 */
package io.colonnade.storage.sstable.bulk;
