/**
 * What {@code ColonnadeExtensions} installs: a rule that passes scans the facts that Spark's
 * interfaces do not, lookup joins, and the operators on time series. They only ever make a query
 * faster.
 */
package io.colonnade.connector.extension;
