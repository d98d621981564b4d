/** What every other package speaks of: schemas, tokens and column batches. It does no I/O. */
package io.colonnade.storage.model;
