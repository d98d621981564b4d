/**
 * What the buckets of all backup tools have in common: named backups, each made of the parts that
 * single nodes uploaded. A manifest decides which files belong to a backup. Folders are listed only
 * to learn the lengths of those files, in one request for many.
 */
package io.colonnade.storage.backend.snapshot.bucket;
