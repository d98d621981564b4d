/**
 * Column batches. A vector takes serialized CQL values, from a file or from the wire, and holds
 * them as users see them, so that an operator above it computes what Spark would. Vectors are
 * reused from batch to batch and grow as needed.
 */
package io.colonnade.storage.model.vector;
