/** A table's numbered manifests, the commit that adds one, and the clean-up of old ones. */
package io.colonnade.storage.backend.store.log;
