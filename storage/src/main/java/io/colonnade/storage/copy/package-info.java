/**
 * Changes raw cells on their way from one table to another: cuts them to slices, gives them the
 * present time or another primary key, and afterwards counts the rows that the target hides.
 *
 * <p>In a target that has rows, single-cell columns merge by their write times. Collections would
 * not merge correctly, because CQL shows no tombstones and a server gives each list element a new
 * position. A copy therefore reads the target's collections along with the source's, and writes the
 * difference.
 */
package io.colonnade.storage.copy;
