/**
 * The bucket of Scylla Manager. NODE stands for {@code cluster/ID/dc/NAME/node/ID}, and a tag such
 * as {@code sm_20260101020000UTC} is both a backup's name and its time.
 *
 * <pre>
 * backup/meta/NODE/task_ID_tag_TAG_manifest.json.gz
 * backup/sst/NODE/keyspace/KS/table/TABLE/ID/        the files of all backups, mixed
 * backup/schema/cluster/ID/                          each backup's CQL
 * </pre>
 */
package io.colonnade.storage.backend.snapshot.manager;
