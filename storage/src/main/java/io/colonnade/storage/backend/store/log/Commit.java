package io.colonnade.storage.backend.store.log;

import java.time.Instant;

/**
 * One version of a table.
 *
 * @param operation what made it, such as {@code append} or {@code compact}
 * @param files how many SSTables the table had
 * @param bytes their size on disk
 */
public record Commit(long version, Instant time, String operation, int files, long bytes) {}
