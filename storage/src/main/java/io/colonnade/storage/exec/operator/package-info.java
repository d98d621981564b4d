/**
 * The operators on column batches: filter, aggregate, limit, top N, and lag and lead. They give the
 * answers that Spark would give on the same rows.
 */
package io.colonnade.storage.exec.operator;
