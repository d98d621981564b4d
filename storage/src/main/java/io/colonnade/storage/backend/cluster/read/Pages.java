package io.colonnade.storage.backend.cluster.read;

import io.colonnade.storage.backend.cluster.session.Page;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A sequence of pages. Its first request has already been sent when it is created. */
@FunctionalInterface
public interface Pages {
  /** The next page, which may be empty, or null at the end. */
  @Nullable Page next();

  static Pages of(Page page) {
    Iterator<Page> pages = List.of(page).iterator();
    return () -> pages.hasNext() ? pages.next() : null;
  }
}
