/**
 * What the store needs of a file system: synced writes, and a rename or link that fails if its
 * target exists.
 */
package io.colonnade.storage.backend.store.volume;
