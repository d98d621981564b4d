/**
 * Other ways to see a table of any back end: as a classic column family, flat or nested, and cell
 * by cell. Each is a {@code Table} over the stored one, so that filters, aggregates and writes work
 * on it as on any other. Nothing here merges versions; the back end has done that.
 */
package io.colonnade.storage.view;
