/** Decodes the rows of one Data.db. It applies no deletion and allocates nothing for a row. */
package io.colonnade.storage.sstable.decoder;
