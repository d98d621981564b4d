/** Reads a table's metadata from a cluster: its definition, ring, size, indexes and masks. */
package io.colonnade.storage.backend.cluster.metadata;
