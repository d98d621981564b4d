package io.colonnade.jobs.ingest.formats;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The records of a text file: one a line, unless a subclass takes more lines into one. */
public abstract class LineRecords implements Records {
  private final Lines source;
  private final Deque<String> ahead = new ArrayDeque<>();
  private TextSpan text = new TextSpan();
  private long lines;

  LineRecords(Lines source) {
    this.source = source;
  }

  @Override
  public final boolean next() throws IOException {
    TextSpan line = ahead.isEmpty() ? source.advance() : TextSpan.of(ahead.remove());
    if (line == null) {
      return false;
    }
    text = line;
    lines++;
    return true;
  }

  /** The record, until the next line is read. */
  final TextSpan span() {
    return text;
  }

  /** The line after those taken so far, or null at the end. */
  final @Nullable String takeLine() throws IOException {
    text = text.copy();
    return ahead.isEmpty() ? source.next() : ahead.poll();
  }

  /** Returns lines to the input, so that they are read again as records of their own. */
  final void putBack(List<String> taken) {
    for (int i = taken.size() - 1; i >= 0; i--) {
      ahead.push(taken.get(i));
    }
  }

  /** Replaces the current record with one that spans further lines. */
  final void extend(String record, int moreLines) {
    text = TextSpan.of(record);
    lines += moreLines;
  }

  @Override
  public final String text() {
    return text.toString();
  }

  @Override
  public final long lines() {
    return lines;
  }

  @Override
  public final void close() throws IOException {
    source.close();
  }
}
