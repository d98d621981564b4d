/** Builds CQL statements and batches. Names are always quoted and values are always bound. */
package io.colonnade.storage.backend.cluster.statement;
