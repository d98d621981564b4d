/**
 * Finds the definition of a backup's table in CQL scripts, {@code system_schema} or the files'
 * headers, and reads what a node's system tables say of the ring.
 */
package io.colonnade.storage.backend.snapshot.definition;
