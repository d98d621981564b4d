package io.colonnade.connector.extension.series;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Objects;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.util.TaskCompletionListener;
import org.jspecify.annotations.Nullable;

/**
 * A queue of rows that generated code reads by their numbers. A row is some longs and, if it has
 * values that fit in none, an {@code UnsafeRow}. Past a fixed size, new pages go to a file.
 */
public final class WindowBuffer {
  private static final long HELD_BYTES = 32 << 20;
  private static final long LOADED_BYTES = 8 << 20;

  /** Enough for a frame's two ends, the current row and one more, however large they are. */
  private static final int LEAST_LOADED = 4;

  private static final class Page {
    long @Nullable [] numbers;
    UnsafeRow @Nullable [] others;
    long bytes;

    /** Where the page is in the file, if it is. */
    long position = -1;

    int length;
  }

  private final int width;
  private final boolean hasOthers;
  private final int shift;

  /** A ring of the pages from {@link #firstPage} on. */
  private Page[] pages = new Page[4];

  /** The longs of the last page, which nearly every call is for, and its first row. */
  private long[] newest = {};

  private long newestStart;
  private long firstPage;
  private long size;
  private long heldBytes;
  private long @Nullable [] spare;

  private final Deque<Page> loaded = new ArrayDeque<>();
  private long loadedBytes;
  private @Nullable RandomAccessFile file;
  private long fileEnd;
  private long pagesInFile;

  public WindowBuffer(int width, boolean hasOthers) {
    this.width = width;
    this.hasOthers = hasOthers;
    shift = hasOthers ? 6 : 10;
  }

  /** How many rows were ever added. */
  public long size() {
    return size;
  }

  /** Adds a row, whose longs the caller then fills in, and returns its number. */
  public long add(@Nullable UnsafeRow others) throws IOException {
    if (slot(size) == 0) {
      startPage();
    }
    if (others != null) {
      Page page = page(size >>> shift);
      Objects.requireNonNull(page.others)[slot(size)] = others;
      page.bytes += others.getSizeInBytes() + 64;
    }
    return size++;
  }

  /** The array that has a row's longs, from {@link #offset} on. */
  public long[] numbers(long row) throws IOException {
    return row >= newestStart ? newest : olderNumbers(row);
  }

  private long[] olderNumbers(long row) throws IOException {
    Page page = page(row >>> shift);
    long[] numbers = page.numbers;
    return numbers != null ? numbers : Objects.requireNonNull(load(page).numbers);
  }

  public int offset(long row) {
    return slot(row) * width;
  }

  public UnsafeRow others(long row) throws IOException {
    Page page = page(row >>> shift);
    return Objects.requireNonNull(page.numbers != null ? page.others : load(page).others)[
        slot(row)];
  }

  /** Says that the rows before this one will not be read again. */
  public void release(long row) {
    for (long keep = Math.min(row, size - 1) >> shift; firstPage < keep; firstPage++) {
      Page page = page(firstPage);
      if (page.position < 0) {
        heldBytes -= page.bytes;
        spare = page.numbers;
      } else if (--pagesInFile == 0) {
        fileEnd = 0;
      }
      page.numbers = null;
      page.others = null;
    }
  }

  private int slot(long row) {
    return (int) row & ((1 << shift) - 1);
  }

  private Page page(long number) {
    return pages[(int) number & (pages.length - 1)];
  }

  private void startPage() throws IOException {
    long number = size >>> shift;
    if (number > 0) {
      Page full = page(number - 1);
      if (heldBytes > HELD_BYTES) {
        spill(full);
      } else {
        heldBytes += full.bytes;
      }
    }
    if (number - firstPage == pages.length) {
      Page[] more = new Page[2 * pages.length];
      for (long i = firstPage; i < number; i++) {
        more[(int) i & (more.length - 1)] = page(i);
      }
      pages = more;
    }
    Page page = new Page();
    newest = spare != null ? spare : new long[width << shift];
    newestStart = size;
    page.numbers = newest;
    page.others = hasOthers ? new UnsafeRow[1 << shift] : null;
    page.bytes = (long) Long.BYTES * page.numbers.length;
    spare = null;
    pages[(int) number & (pages.length - 1)] = page;
  }

  private void spill(Page page) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (var out =
        new ObjectOutputStream(SparkEnv.get().serializerManager().wrapForEncryption(bytes))) {
      out.writeObject(page.numbers);
      out.writeObject(page.others);
    }
    page.position = fileEnd;
    page.length = bytes.size();
    fileAt(fileEnd).write(bytes.toByteArray());
    fileEnd += page.length;
    pagesInFile++;
    spare = page.numbers;
    page.numbers = null;
    page.others = null;
  }

  private Page load(Page page) throws IOException {
    while (loaded.size() >= LEAST_LOADED && loadedBytes > LOADED_BYTES) {
      Page oldest = loaded.remove();
      loadedBytes -= oldest.bytes;
      oldest.numbers = null;
      oldest.others = null;
    }
    byte[] bytes = new byte[page.length];
    fileAt(page.position).readFully(bytes);
    try (var in =
        new ObjectInputStream(
            SparkEnv.get()
                .serializerManager()
                .wrapForEncryption(new ByteArrayInputStream(bytes)))) {
      page.numbers = (long[]) in.readObject();
      page.others = (UnsafeRow[]) in.readObject();
    } catch (ClassNotFoundException e) {
      throw new IOException("Cannot read a window's spilled rows", e);
    }
    loaded.add(page);
    loadedBytes += page.bytes;
    return page;
  }

  private RandomAccessFile fileAt(long position) throws IOException {
    if (file == null) {
      File path = SparkEnv.get().blockManager().diskBlockManager().createTempLocalBlock()._2();
      RandomAccessFile opened = new RandomAccessFile(path, "rw");
      TaskCompletionListener delete =
          task -> {
            try {
              opened.close();
              Files.deleteIfExists(path.toPath());
            } catch (IOException e) {
              throw new java.io.UncheckedIOException(e);
            }
          };
      TaskContext.get().addTaskCompletionListener(delete);
      file = opened;
    }
    file.seek(position);
    return file;
  }
}
