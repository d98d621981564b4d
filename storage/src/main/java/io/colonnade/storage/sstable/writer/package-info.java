/**
 * Encodes sorted raw cells as one SSTable: LZ4 data, partition and row indexes, summary, Bloom
 * filter and statistics. A server trusts the statistics, so they are collected by the same calls
 * that write the data. Nothing here sorts, merges or touches a file system.
 */
package io.colonnade.storage.sstable.writer;
