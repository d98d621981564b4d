/** Which snapshots a query reads: one for each table, also through caches and checkpoints. */
package io.colonnade.connector.lineage;
