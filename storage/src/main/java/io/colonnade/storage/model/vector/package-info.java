/**
 * Column batches. A vector takes serialized CQL values, from a file or from the network, and holds
 * them as Spark will see them, so that an operator on it computes what Spark would. Vectors are
 * reused from batch to batch and grow as needed.
 */
package io.colonnade.storage.model.vector;
