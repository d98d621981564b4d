package io.colonnade.storage.backend.store.log;

import io.colonnade.storage.LocalPaths;
import io.colonnade.storage.backend.store.volume.Folder;
import io.colonnade.storage.backend.store.volume.HadoopVolume;
import io.colonnade.storage.backend.store.volume.Volume;
import io.colonnade.storage.sstable.Component;
import io.colonnade.storage.sstable.Components;
import io.colonnade.storage.sstable.Version;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.fs.Path;

/** A pack: a small SSTable whose components are concatenated in one file. */
public record PackedComponents(
    Volume volume, Path file, String name, String identity, Map<Component, Long> lengths)
    implements Components {
  /** An SSTable is packed if its data and index together are no larger than this. */
  public static final int MAX_BYTES = 256 << 10;

  public static final List<Component> ORDER =
      List.of(
          Component.DATA,
          Component.INDEX,
          Component.COMPRESSION_INFO,
          Component.SUMMARY,
          Component.STATISTICS);

  PackedComponents(Folder data, Path file, Map<Component, Long> lengths) {
    this(
        data.volume(),
        file,
        LocalPaths.show(file),
        data.volume() instanceof HadoopVolume
            ? file + data.settings().fingerprint()
            : file.toString(),
        lengths);
  }

  @Override
  public String path(Component component) {
    return name + " (" + component.suffix() + ")";
  }

  @Override
  public Version version() {
    return Version.NB;
  }

  @Override
  public long length(Component component) {
    return lengths.getOrDefault(component, ABSENT);
  }

  @Override
  public int requestBytes() {
    return MAX_BYTES;
  }

  @Override
  public Source open(Component component) throws IOException {
    byte[] pack = volume.read(file);
    if (pack == null) {
      throw new FileNotFoundException("it is not there");
    }
    if (pack.length != lengthOf(ORDER)) {
      throw new IOException(
          "it has %d bytes instead of %d".formatted(pack.length, lengthOf(ORDER)));
    }
    long start = lengthOf(ORDER.subList(0, ORDER.indexOf(component)));
    return new Source() {
      @Override
      public void readFully(long position, byte[] target, int offset, int length) {
        System.arraycopy(pack, (int) (start + position), target, offset, length);
      }

      @Override
      public void close() {}
    };
  }

  private long lengthOf(List<Component> components) {
    return components.stream().mapToLong(component -> lengths.getOrDefault(component, 0L)).sum();
  }
}
