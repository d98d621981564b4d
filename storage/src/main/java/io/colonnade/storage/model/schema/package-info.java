/** Tables, columns and CQL types: their order, their names and their CQL text. */
package io.colonnade.storage.model.schema;
