/**
 * Other ways to see a table. Any table can be shown as a classic column family, flat or nested, or
 * cell by cell. A snapshot's or a store's table also shows its files, its partitions' sizes and the
 * unmerged content of its files. Each view is a {@code Table} over the stored one, so that filters,
 * aggregates and writes work on it as on any other.
 */
package io.colonnade.storage.view;
