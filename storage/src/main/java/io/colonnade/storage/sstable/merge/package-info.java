/**
 * Decodes Data.db and merges files by Cassandra 5.0's rules.
 *
 * <p>There are two paths through a partition, and a reader changes between them row by row. The
 * general one ({@code PartitionMerger}) takes one row or range marker at a time and knows every
 * rule. The plain one ({@code PlainRows}, {@code PlainMerger}) takes hundreds of ordinary live rows
 * a column at a time, and hands back any row whose result it cannot prove. Neither allocates per
 * row: cells are views into each file's window, valid until that file's cursor moves on.
 */
package io.colonnade.storage.sstable.merge;
