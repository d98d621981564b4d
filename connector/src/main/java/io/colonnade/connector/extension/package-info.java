/**
 * The optimizer rule that {@code ColonnadeExtensions} installs. It passes scans the facts that
 * Spark's interfaces do not, and only ever makes a query faster. No other package depends on it.
 */
package io.colonnade.connector.extension;
