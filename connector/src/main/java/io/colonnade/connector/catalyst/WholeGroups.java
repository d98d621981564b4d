package io.colonnade.connector.catalyst;

/** Marks a plan node that, like a window, needs all the rows of a key in one task. */
public interface WholeGroups {}
