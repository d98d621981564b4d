/** Offers Java functions to Spark SQL. Nothing here knows of heart rates. */
package io.colonnade.jobs.functions;
