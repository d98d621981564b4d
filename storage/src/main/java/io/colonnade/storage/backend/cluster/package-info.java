/**
 * The back end for a live cluster. Only this package and its subpackages import the driver. Values
 * pass through as serialized bytes, and the driver's codecs never see them. Every identifier is
 * quoted and every value is bound. Retries are decided here: the driver repeats no request that may
 * have been applied.
 */
package io.colonnade.storage.backend.cluster;
