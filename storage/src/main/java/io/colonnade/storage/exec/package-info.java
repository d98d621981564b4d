/**
 * Plans pushed-down queries on any back end. A condition is reduced to the keys and slices that the
 * back end enforces ({@code predicate}), and the batches that come back are filtered, aggregated
 * and limited ({@code operator}). All of it works on merged values as Spark sees them, so every
 * answer is the one that Spark would compute.
 */
package io.colonnade.storage.exec;
