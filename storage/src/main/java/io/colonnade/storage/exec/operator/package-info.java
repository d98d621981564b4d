/**
 * Filters, aggregates, limits, and lag and lead over column batches. They give the answers that
 * Spark would give on the same rows.
 */
package io.colonnade.storage.exec.operator;
