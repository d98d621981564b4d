/**
 * Reads workbooks and the exports of trackers. Each reader only finds the cells of a reading, and
 * leaves their meaning to the parsers that CSV uses.
 */
package io.colonnade.jobs.ingest.exports;
