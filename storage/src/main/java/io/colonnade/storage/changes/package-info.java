/**
 * The difference between two states of a table, or between two tables, of any back ends. Both are
 * cut at the same tokens, and each task walks its two ordered streams of live rows together, so
 * nothing is shuffled and no partition is held in memory. Values are compared, never write times.
 */
package io.colonnade.storage.changes;
