/**
 * The page of the {@code report} command. It holds its figures, its script and the chart library,
 * and its content security policy lets it load nothing else.
 */
package io.colonnade.jobs.report;
