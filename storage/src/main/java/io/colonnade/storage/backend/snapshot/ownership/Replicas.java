package io.colonnade.storage.backend.snapshot.ownership;

/** How many replicas of each token range a read of a backup needs. */
public enum Replicas {
  /** Needs a quorum in one data centre, and reads every replica that is there. */
  QUORUM,
  /** Needs one full replica, and reads only that one. */
  ONE,
  /** Needs nothing, and reads every replica that is there. */
  ANY
}
