/**
 * The three places that a table can be in: a store, the snapshot of a server, and a live cluster.
 * Each implements the contract in {@code table}, and none depends on another.
 */
package io.colonnade.storage.backend;
