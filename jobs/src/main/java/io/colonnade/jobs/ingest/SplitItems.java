package io.colonnade.jobs.ingest;

import io.colonnade.jobs.ingest.formats.InputFiles;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayDeque;
import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.Queue;
import org.apache.spark.api.java.JavaRDD;

/** What a task makes of a split's records: items of several kinds, read as Spark takes them. */
public abstract class SplitItems implements Iterator<Serializable> {
  /** Unless bad lines are kept, reading on serves only to settle the order of dates. */
  protected static final int BAD_LINES_BEFORE_GIVING_UP = 1000;

  protected final Queue<Serializable> ready = new ArrayDeque<>();
  protected boolean finished;
  private final String file;

  protected SplitItems(String file) {
    this.file = file;
  }

  /** The items of one kind. */
  public static <T> JavaRDD<T> only(Class<T> kind, JavaRDD<Serializable> items) {
    return items.filter(kind::isInstance).map(kind::cast);
  }

  /** Reads a record, which may add to {@link #ready}, or else sets {@link #finished}. */
  protected abstract void readRecord() throws IOException;

  @Override
  public final boolean hasNext() {
    try {
      while (ready.isEmpty() && !finished) {
        readRecord();
      }
    } catch (IOException e) {
      throw InputFiles.unreadable(file, e);
    }
    return !ready.isEmpty();
  }

  @Override
  public final Serializable next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    return ready.remove();
  }
}
