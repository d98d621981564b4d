/**
 * Works out which nodes of a backup hold each token, as the server does, and whether enough of them
 * were saved. {@link io.colonnade.storage.backend.snapshot.ownership.Coverage#of} is the way in.
 * The Java driver's placement is not used, since it needs a session and leaves out transient
 * replicas.
 */
package io.colonnade.storage.backend.snapshot.ownership;
