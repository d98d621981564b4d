/**
 * Finds the definition of a backup's table in CQL scripts, {@code system_schema} or the files'
 * headers.
 */
package io.colonnade.storage.backend.snapshot.definition;
