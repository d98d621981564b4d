/**
 * Conditions with Spark's semantics, and their reduction to partition keys and clustering slices. A
 * reduction may be wider than its condition, and then keeps it as a filter.
 */
package io.colonnade.storage.exec.predicate;
