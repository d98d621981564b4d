/**
 * The operators on column batches: filter, aggregate, limit and top N. They give the answers that
 * Spark would give on the same rows.
 */
package io.colonnade.storage.exec.operator;
