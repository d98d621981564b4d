/**
 * Turns files of readings, as people have them, into one clean DataFrame.
 *
 * <p>Every line is parsed and checked, before anything is written. Good lines are packed into
 * {@link io.colonnade.jobs.ingest.shuffle.SortedRun}s, so that finding duplicates shuffles a few
 * arrays rather than a row for each reading. What is ambiguous is refused with the flag that
 * settles it.
 *
 * <p>A record that an RDD carries names Java's serializer, because Kryo cannot serialize one.
 */
package io.colonnade.jobs.ingest;
