package io.colonnade.storage.files.hadoop;

import io.colonnade.storage.LocalPaths;
import io.colonnade.storage.sstable.Component;
import io.colonnade.storage.sstable.Components;
import io.colonnade.storage.sstable.Version;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.Map;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** An SSTable's files on a Hadoop file system. Those on local disk carry no configuration. */
public final class HadoopComponents implements Components {
  private static final long serialVersionUID = 1L;

  /** Small enough to stay in the processor's cache until it is decompressed. */
  private static final int LOCAL_REQUEST_BYTES = 256 << 10;

  private static final int HDFS_SEEK_BYTES = 512 << 10;

  private final String name;
  private final Version version;
  private final long[] lengths;
  private final long stamp;

  /** The paths of the components that are not beside Data.db under the server's own names. */
  private final @Nullable EnumMap<Component, String> moved;

  private final @Nullable SharedConfiguration configuration;

  /**
   * Describes files without touching them.
   *
   * @param data the qualified path of Data.db
   * @param lengths of the components that exist
   * @param stamp differs for different files that have had the same path and lengths
   */
  public HadoopComponents(
      SharedConfiguration configuration, Path data, Map<Component, Long> lengths, long stamp) {
    this(configuration, data, lengths, stamp, null);
  }

  private HadoopComponents(
      SharedConfiguration configuration,
      Path data,
      Map<Component, Long> lengths,
      long stamp,
      @Nullable EnumMap<Component, String> moved) {
    boolean local = LocalPaths.isLocal(data);
    this.name = address(data);
    this.moved = moved;
    this.version = Version.ofFile(name);
    this.lengths =
        Arrays.stream(Component.values())
            .mapToLong(part -> lengths.getOrDefault(part, ABSENT))
            .toArray();
    this.stamp = stamp;
    this.configuration = local ? null : configuration;
  }

  /**
   * Describes listed files, which a backup tool may have renamed.
   *
   * @param data the path of Data.db under the name that the server gave it
   */
  public static HadoopComponents of(
      SharedConfiguration configuration, Path data, Map<Component, FileEntry> files) {
    Map<Component, Long> lengths = new EnumMap<>(Component.class);
    EnumMap<Component, String> moved = new EnumMap<>(Component.class);
    Path folder = data.getParent();
    long stamp = 0;
    for (Map.Entry<Component, FileEntry> part : files.entrySet()) {
      FileEntry file = part.getValue();
      lengths.put(part.getKey(), file.length());
      stamp = 31 * stamp + file.stamp();
      if (!file.name().endsWith(part.getKey().suffix()) || !file.folder().equals(folder)) {
        moved.put(part.getKey(), address(file.path()));
      }
    }
    return new HadoopComponents(
        configuration, data, lengths, stamp, moved.isEmpty() ? null : moved);
  }

  /** The text from which a file is opened again. Unlike a message, it keeps the whole authority. */
  private static String address(Path file) {
    return LocalPaths.isLocal(file) ? file.toUri().getPath() : file.toString();
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public String path(Component component) {
    String beside = component.beside(name);
    return moved == null ? beside : moved.getOrDefault(component, beside);
  }

  @Override
  public Version version() {
    return version;
  }

  @Override
  @SuppressWarnings("EnumOrdinal") // an array serializes far smaller than an EnumMap
  public long length(Component component) {
    return lengths[component.ordinal()];
  }

  @Override
  public String identity() {
    // A cached SSTable keeps reading with the settings that it was opened with.
    String access = configuration == null ? "" : configuration.fingerprint();
    return name + Arrays.toString(lengths) + stamp + moved + access;
  }

  @Override
  public int requestBytes() {
    return configuration == null ? LOCAL_REQUEST_BYTES : RemoteFile.REQUEST_BYTES;
  }

  @Override
  public int seekBytes() {
    if (configuration == null) {
      return Components.super.seekBytes();
    }
    return name.startsWith("hdfs:") ? HDFS_SEEK_BYTES : RemoteFile.REQUEST_BYTES;
  }

  @Override
  public Source open(Component component) throws IOException {
    if (configuration == null) {
      return new LocalSource(FileChannel.open(java.nio.file.Path.of(path(component))));
    }
    return RemoteFile.open(new Path(path(component)), length(component), configuration.get());
  }

  @Override
  public String toString() {
    return name;
  }

  private record LocalSource(FileChannel channel) implements Source {
    @Override
    public void readFully(long position, byte[] target, int offset, int length) throws IOException {
      ByteBuffer buffer = ByteBuffer.wrap(target, offset, length);
      while (buffer.hasRemaining()) {
        if (channel.read(buffer, position + buffer.position() - offset) < 0) {
          throw new EOFException("it is shorter than when it was listed");
        }
      }
    }

    @Override
    public void close() throws IOException {
      channel.close();
    }
  }
}
