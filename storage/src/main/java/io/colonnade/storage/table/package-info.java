/**
 * The contract that every back end implements. A back end reads merged rows by partition key and
 * clustering slice, says what it guarantees about its splits, and writes rows or raw cells. Filters
 * on values, aggregates and limits are applied above it, in {@code exec}. Everything that is sent
 * to executors is serializable.
 *
 * <p>The rules that all back ends share are here too: which version of a cell wins, how counters
 * merge, which keys a row needs, and the loop that copies cells.
 */
package io.colonnade.storage.table;
