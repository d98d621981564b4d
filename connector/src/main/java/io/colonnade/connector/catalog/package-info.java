/** The tables that the catalogs hand to Spark, and how identifiers name them. */
package io.colonnade.connector.catalog;
