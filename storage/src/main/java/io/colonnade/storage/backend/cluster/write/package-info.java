/** Groups rows or raw cells into single-partition batches, and sends them to their replicas. */
package io.colonnade.storage.backend.cluster.write;
