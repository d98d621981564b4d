/** Which SSTables in a server's folders are a table's, by their manifests and transaction logs. */
package io.colonnade.storage.backend.snapshot.folder;
