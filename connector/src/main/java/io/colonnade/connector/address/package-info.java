/**
 * Turns a user's options into a table of a back end. It is where back ends are chosen and opened.
 */
package io.colonnade.connector.address;
