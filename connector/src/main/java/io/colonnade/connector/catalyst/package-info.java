/**
 * Catalyst code that one jar can run on every version of Spark, and the planner strategy by which
 * Spark learns of a scan's buckets.
 *
 * <p>Scala 2.12 and 2.13 mean different classes by {@code Seq}, so nothing here calls a method that
 * has one in its signature, except through {@code Trees}. An override returns 2.13's class, for
 * which javac adds a bridge that returns 2.12's; one that takes a sequence is written twice.
 */
package io.colonnade.connector.catalyst;
