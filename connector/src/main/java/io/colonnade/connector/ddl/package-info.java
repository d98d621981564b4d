/** A table's definition as Spark's DDL and DESCRIBE spell it. */
package io.colonnade.connector.ddl;
