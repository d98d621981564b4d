/**
 * The {@code sql} command's shell, and its scripts on standard input. The jar carries a renamed
 * JLine, since each Spark has another version or none. Renamed classes cannot bind native code, so
 * only the terminal that runs {@code stty} is used.
 */
package io.colonnade.jobs.shell;
