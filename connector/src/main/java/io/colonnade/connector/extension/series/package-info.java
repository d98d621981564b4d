/**
 * Windows and aggregates over rows that already come group by group and in order. They need no
 * shuffle, sort or hash table, and Spark's whole-stage code generation fuses a chain of them, with
 * the projections and filters in between, into one loop over a scan's batches.
 *
 * <p>The arithmetic is generated from Spark's own expressions for each function, and applied to the
 * same rows in the same order. So rounding, NaN, nulls and overflow are Spark's. The exceptions are
 * {@code ExactPercentile}, and the shortcuts in {@code FrameCode}, which are exact.
 */
package io.colonnade.connector.extension.series;
