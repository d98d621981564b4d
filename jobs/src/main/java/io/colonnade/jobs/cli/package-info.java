/** Options that several commands share, the forms of their values, and error messages. */
package io.colonnade.jobs.cli;
