/**
 * Tokens and partition keys. Partitions sort by token and then by key, and two keys may share a
 * token: nothing may merge, look up or resume by token alone.
 */
package io.colonnade.storage.model.ring;
