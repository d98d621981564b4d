/** The function {@code time_bucket}, which every catalog offers. */
package io.colonnade.connector.functions;
