/**
 * The back end for a live cluster, and the only package that imports the driver. Values cross it as
 * serialized bytes: the driver's codecs never see them. Every identifier is quoted and every value
 * bound. The driver repeats nothing that may have been applied; retries are decided here.
 */
package io.colonnade.storage.backend.cluster;
