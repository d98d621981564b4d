/**
 * Plans scans over a fixed set of SSTables, for snapshots and stores alike, from descriptions of
 * the files. The splits' token ranges always cover the ring exactly once, so a wrong estimate of a
 * size can unbalance them but never changes an answer.
 */
package io.colonnade.storage.files;
