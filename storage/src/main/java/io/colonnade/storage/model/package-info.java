/**
 * The model that all other packages share: schemas and their CQL, tokens, and column batches. It
 * does no I/O.
 */
package io.colonnade.storage.model;
