package io.colonnade.storage.backend.store.log;

import io.colonnade.storage.sstable.Component;
import io.colonnade.storage.sstable.Components;
import io.colonnade.storage.sstable.Version;
import java.io.IOException;

/** A file that was written with provisional timestamps, to which readers add the commit's shift. */
record ShiftedComponents(Components files, long timestampShift) implements Components {
  @Override
  public String name() {
    return files.name();
  }

  @Override
  public String path(Component component) {
    return files.path(component);
  }

  @Override
  public Version version() {
    return files.version();
  }

  @Override
  public long length(Component component) {
    return files.length(component);
  }

  @Override
  public Source open(Component component) throws IOException {
    return files.open(component);
  }

  @Override
  public String identity() {
    return files.identity() + "+" + timestampShift;
  }

  @Override
  public int requestBytes() {
    return files.requestBytes();
  }

  @Override
  public int seekBytes() {
    return files.seekBytes();
  }
}
