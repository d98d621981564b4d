/** What a cluster says of a table: its definition, ring, size, indexes and masks. */
package io.colonnade.storage.backend.cluster.metadata;
