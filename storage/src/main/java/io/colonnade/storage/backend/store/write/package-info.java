/**
 * Writes, deletions, compactions and exports: tasks make SSTables, and one commit publishes them.
 */
package io.colonnade.storage.backend.store.write;
