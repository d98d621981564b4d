/**
 * Copies raw cells into a table that already has rows. Single-cell columns merge by their write
 * times. Collections would not merge correctly, because CQL shows no tombstones and a server gives
 * each list element a new position. A copy therefore reads the target's collections along with the
 * source's, and writes the difference.
 */
package io.colonnade.storage.copy;
