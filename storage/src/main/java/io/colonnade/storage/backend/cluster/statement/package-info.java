/** The text of CQL statements. Names are always quoted and values always bound. */
package io.colonnade.storage.backend.cluster.statement;
