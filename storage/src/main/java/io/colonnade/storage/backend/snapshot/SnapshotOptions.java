package io.colonnade.storage.backend.snapshot;

import io.colonnade.storage.backend.snapshot.ownership.Replicas;
import org.jspecify.annotations.Nullable;

/**
 * How a user asked for a server's files to be read.
 *
 * @param tag the snapshot's tag or the backup's name; null for a folder's own files
 * @param cql the definition of one table, or a script of any number of them
 */
public record SnapshotOptions(@Nullable String tag, @Nullable String cql, Replicas replicas) {}
