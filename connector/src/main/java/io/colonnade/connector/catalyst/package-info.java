/**
 * Tools for working on Spark's plans from one jar on every version of Spark. Nothing here knows of
 * Colonnade's tables.
 *
 * <p>Scala 2.12 and 2.13 mean different classes by {@code Seq}, so a direct call to a method that
 * has one in its signature links on only one of them. The connector makes such calls through {@code
 * Trees}.
 */
package io.colonnade.connector.catalyst;
