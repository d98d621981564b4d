/**
 * The classes that users name: the format, the catalog, the extensions, {@code Maintenance}, {@code
 * Inspection} and {@code RowCheck}.
 */
package io.colonnade.connector;
