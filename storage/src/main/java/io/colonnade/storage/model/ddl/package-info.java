/** Reads and writes CQL's definitions of tables, views and types. */
package io.colonnade.storage.model.ddl;
