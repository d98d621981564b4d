package io.colonnade.storage.sstable;

import io.colonnade.storage.model.ring.PartitionKey;

/** The first and the last key of a file. */
record KeyRange(PartitionKey first, PartitionKey last) {}
