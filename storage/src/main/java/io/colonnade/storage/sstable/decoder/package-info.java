/** Decodes the rows of one Data.db. It merges nothing, and a scan allocates nothing for a row. */
package io.colonnade.storage.sstable.decoder;
