/**
 * The pet tracker's tables, and its analyses as steps from DataFrame to DataFrame. Each analysis is
 * one pass over a pet's readings in time order. Nothing here reads or writes, and days follow the
 * session's time zone.
 */
package io.colonnade.jobs.heartrate;
