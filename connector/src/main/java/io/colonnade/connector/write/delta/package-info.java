/**
 * UPDATE, MERGE and DELETE, as Spark's delta-based row-level operations. Spark finds the rows and
 * computes their new values. This package compares those with the stored ones, and writes the cells
 * and tombstones that differ.
 *
 * <p>Spark's row ids must not be null, and a key column can be. So the operations declare no row
 * id, and get each row's key from a metadata column, {@link
 * io.colonnade.connector.write.delta.StoredRow}.
 */
@NullMarked
package io.colonnade.connector.write.delta;

import org.jspecify.annotations.NullMarked;
