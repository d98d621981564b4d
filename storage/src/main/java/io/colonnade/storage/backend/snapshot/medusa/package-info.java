/**
 * The bucket of Medusa, the backup tool that K8ssandra ships.
 *
 * <pre>
 * index/backup_index/BACKUP/   each node's manifest, token map, schema and times
 * NODE/BACKUP/data/KS/TABLE/   the files of a full backup
 * NODE/data/KS/TABLE/          the files of all differential backups, mixed
 * </pre>
 */
package io.colonnade.storage.backend.snapshot.medusa;
