package io.colonnade.storage.backend.snapshot.bucket;

import io.colonnade.storage.backend.snapshot.ownership.RingNode;
import java.time.Instant;
import java.util.List;

/** One backup of a cluster. Only {@link #nodes} reads the manifests, which can be large. */
public interface Backup {
  String name();

  /** False for the remains of a backup that no node has started. Only its name is then known. */
  default boolean hasStarted() {
    return true;
  }

  /** When its first node started, which is the instant at which its TTLs are judged. */
  Instant time();

  /** The names of the nodes that finished their part. */
  List<String> finished();

  /** The names of the nodes that are known to lack a finished part. */
  List<String> missing();

  /** The places in the ring of the missing nodes that no finished node's view lists. */
  List<RingNode> absent();

  /** The finished parts. */
  List<NodeBackup> nodes();
}
