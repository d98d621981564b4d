/** Plans token-range splits and lookups, and decodes their pages into batches or raw cells. */
package io.colonnade.storage.backend.cluster.read;
