/**
 * Merges the partitions of several SSTables by Cassandra 5.0's rules, into column batches or raw
 * cells.
 *
 * <p>There are two paths through a partition, and a reader switches between them from row to row.
 * The general path ({@code PartitionMerger}) takes one row or range tombstone marker at a time and
 * knows every rule. The plain path ({@code PlainMerger}) takes hundreds of ordinary live rows at
 * once, column by column, and leaves any doubtful row to the general path. Neither allocates for
 * each row: cells are views into a file's buffer, and are valid until that file's cursor moves.
 */
package io.colonnade.storage.sstable.merge;
