/**
 * SSTables that Cassandra or ScyllaDB wrote, read in place: which files make up a table, and where
 * its definition comes from. Nothing here writes, and no Data.db is passed over unless the server
 * itself would ignore it.
 */
package io.colonnade.storage.backend.snapshot;
