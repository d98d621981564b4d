/** The functions {@code time_bucket} and {@code timeuuid_timestamp}, which every catalog offers. */
package io.colonnade.connector.functions;
