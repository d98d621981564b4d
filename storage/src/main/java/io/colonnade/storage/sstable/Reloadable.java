package io.colonnade.storage.sstable;

import java.lang.ref.WeakReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A value that is loaded when first needed. After {@link #release} it is only weakly referenced.
 */
final class Reloadable<T> {
  private final Supplier<T> load;
  private WeakReference<@Nullable T> last = new WeakReference<>(null);
  private volatile boolean released;

  @SuppressWarnings("UnusedVariable") // Keeps the value from the garbage collector.
  private volatile @Nullable T kept;

  Reloadable(Supplier<T> load) {
    this.load = load;
  }

  synchronized T get() {
    T value = last.get();
    if (value == null) {
      value = load.get();
      last = new WeakReference<>(value);
    }
    kept = released ? null : value;
    return value;
  }

  /** Does not wait for a load that is under way. */
  void release() {
    released = true;
    kept = null;
  }
}
