/**
 * Queries whose answers do not come from Colonnade: scenarios with known rows, and Spark's own test
 * queries, which plain Spark answers on the same rows. Spark's queries and the generators of their
 * data are resolved when the tests run, and none of them is in this repository.
 */
package io.colonnade.connector.oracle;
