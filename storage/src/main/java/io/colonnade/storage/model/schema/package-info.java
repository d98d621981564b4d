/**
 * Table definitions and CQL types, and the serialized values of those types: their layout, their
 * order and their text.
 */
package io.colonnade.storage.model.schema;
