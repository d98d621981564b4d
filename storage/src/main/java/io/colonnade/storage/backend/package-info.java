/**
 * The three back ends: the embedded store, snapshots of a server, and a live cluster. Each
 * implements the contract in {@code table}, and none depends on another.
 */
package io.colonnade.storage.backend;
