/** Settings, shared driver sessions, retries, and the codecs that pass rows as raw bytes. */
package io.colonnade.storage.backend.cluster.session;
