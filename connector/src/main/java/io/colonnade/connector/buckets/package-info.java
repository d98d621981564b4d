/**
 * Tells Spark's planner that a scan is partitioned by token range, so that grouping or joining by
 * the partition key needs no shuffle. It works with or without the extensions.
 *
 * <p>The plan nodes here must link on Scala 2.12 and 2.13, which mean different classes by {@code
 * Seq}. So an override returns 2.13's class, for which javac adds a bridge that returns 2.12's, and
 * an override that takes a sequence is written twice.
 */
package io.colonnade.connector.buckets;
