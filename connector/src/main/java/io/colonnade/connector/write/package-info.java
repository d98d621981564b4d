/**
 * Batch and streaming writes. Tables accept any schema from Spark, so that Spark never fills a
 * column that a write leaves out with nulls. This package therefore matches columns and casts
 * values itself.
 */
package io.colonnade.connector.write;
