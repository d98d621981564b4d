/**
 * SSTables that Cassandra or ScyllaDB wrote, read in place: which files make up a table, where its
 * definition comes from, and whether they cover the ring. The files are in a server's own folders
 * or in the bucket of a backup tool. Nothing here writes, and no Data.db is passed over unless the
 * server itself would ignore it.
 */
package io.colonnade.storage.backend.snapshot;
