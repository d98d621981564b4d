/**
 * Optimizer rules that tell scans what Spark's interfaces do not. They call no method whose
 * signature holds a Scala collection, since those differ between Scala 2.12 and 2.13; {@code Trees}
 * reaches them another way.
 */
package io.colonnade.connector.extension;
