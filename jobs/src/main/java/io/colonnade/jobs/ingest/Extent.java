package io.colonnade.jobs.ingest;

import java.io.Serializable;
import java.time.Instant;
import java.util.Arrays;

/** The pets, times and rates that some readings span, by which a user can tell a misread file. */
public final class Extent implements Serializable {
  /** More pets than this are not told apart. */
  public static final int MOST_PETS = 10_000;

  private static final long serialVersionUID = 1L;

  private long[] pets = new long[1];
  private int petsNoted;
  private boolean full;
  private long first = Long.MAX_VALUE;
  private long last = Long.MIN_VALUE;
  private double lowest = Double.MAX_VALUE;
  private double highest;
  private long zeros;

  /** A pet may be added more than once. */
  void addPet(long fingerprint) {
    if (full) {
      return;
    }
    if (petsNoted == pets.length) {
      long[] distinct = Arrays.stream(pets).distinct().toArray();
      full = distinct.length > MOST_PETS;
      petsNoted = distinct.length;
      pets = Arrays.copyOf(distinct, 2 * petsNoted);
    }
    pets[petsNoted++] = fingerprint;
  }

  void addTime(long millis) {
    first = Math.min(first, millis);
    last = Math.max(last, millis);
  }

  void addRate(double rate) {
    if (rate == 0) {
      zeros++;
    } else if (rate < lowest) {
      lowest = rate;
    }
    if (rate > highest) {
      highest = rate;
    }
  }

  void add(Extent other) {
    Arrays.stream(other.pets, 0, other.petsNoted).forEach(this::addPet);
    first = Math.min(first, other.first);
    last = Math.max(last, other.last);
    lowest = Math.min(lowest, other.lowest);
    highest = Math.max(highest, other.highest);
    zeros += other.zeros;
  }

  /** Exact up to {@link #MOST_PETS}. */
  public long pets() {
    return Arrays.stream(pets, 0, petsNoted).distinct().count();
  }

  public Instant first() {
    return Instant.ofEpochMilli(first);
  }

  public Instant last() {
    return Instant.ofEpochMilli(last);
  }

  /** The lowest rate above zero, provided that {@link #highest} is above zero. */
  public double lowest() {
    return lowest;
  }

  public double highest() {
    return highest;
  }

  public long zeros() {
    return zeros;
  }
}
