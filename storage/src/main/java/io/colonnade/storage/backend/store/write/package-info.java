/**
 * Writes, deletions, compactions and exports. Tasks write SSTables, and one commit publishes them.
 */
package io.colonnade.storage.backend.store.write;
