/**
 * Plans scans over a fixed set of SSTables, for snapshots and stores alike, from descriptions of
 * the files. Sizes are estimates and only balance the splits: coverage rests on token ranges that
 * tile the ring.
 */
package io.colonnade.storage.files;
