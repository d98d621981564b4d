/**
 * The embedded store: folders of SSTables, each with a log of numbered manifests.
 *
 * <ul>
 *   <li>A table is exactly the files that its highest manifest lists. Those never change once their
 *       task has ended.
 *   <li>The only step that changes a table is giving a complete, synced manifest the next number,
 *       which succeeds for one writer.
 *   <li>Tombstones are never dropped, so merging files again, or twice, changes no answer.
 *   <li>A file is deleted only once no kept manifest lists it and no future one can.
 * </ul>
 */
package io.colonnade.storage.backend.store;
