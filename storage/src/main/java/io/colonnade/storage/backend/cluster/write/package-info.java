/** Gathers rows or raw cells into batches of one partition, and sends them to their replicas. */
package io.colonnade.storage.backend.cluster.write;
