/** The classes that users name: the format, the catalog, the extensions and {@code Maintenance}. */
package io.colonnade.connector;
