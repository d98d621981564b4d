/**
 * Copying raw cells into a table that already has rows. One-cell columns merge by their write
 * times. Collections would not: CQL shows no tombstones, and a server gives each list element a new
 * position. So a copy reads the target's collections beside the source's, and writes the
 * difference.
 */
package io.colonnade.storage.copy;
