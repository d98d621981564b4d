package io.colonnade.storage.backend.store.log;

import io.colonnade.storage.backend.store.volume.Folder;
import io.colonnade.storage.files.DataFile;
import io.colonnade.storage.files.FileScan;
import io.colonnade.storage.files.FileSet;
import io.colonnade.storage.files.hadoop.HadoopComponents;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.sstable.Component;
import io.colonnade.storage.sstable.Components;
import io.colonnade.storage.sstable.Outline;
import io.colonnade.storage.sstable.SerializationHeader;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * One SSTable of a table. Two are equal if their names are.
 *
 * @param folder its folder within the table's data folder
 * @param prefix the start of its components' names, or the name of its pack
 * @param lengths the size of each component
 * @param dataLength the size of its data before compression
 * @param timestampShift what a reader adds to the timestamps in the file
 * @param description null for a file of format version 1
 */
public record StoredFile(
    String folder,
    String prefix,
    Map<Component, Long> lengths,
    long dataLength,
    long partitions,
    long timestampShift,
    @Nullable Description description)
    implements Serializable {
  /** The most partitions in a file, which bounds the memory needed to write it. */
  public static final int MAX_PARTITIONS = 1 << 20;

  /** A file ends after the partition that brings it to this size before compression. */
  public static final long MAX_DATA_LENGTH = 1L << 30;

  public static final String PACK = ".pack";

  private static final String NAME = "\\w[\\w.-]{0,99}";
  private static final Pattern PATH = Pattern.compile(NAME + "(/" + NAME + "){1,2}");

  /**
   * What planning needs to know without opening the file.
   *
   * @param outline the file's bounds, with the timestamp shift applied
   * @param profile the size profile, as {@link ProfileText} encodes it
   */
  public record Description(Outline outline, String profile) implements Serializable {}

  public StoredFile {
    lengths = Map.copyOf(lengths);
    if (!PATH.matcher(folder + "/" + prefix).matches()) {
      throw new IllegalArgumentException(
          "'" + folder + "/" + prefix + "' is no name of an SSTable");
    }
  }

  /** A name that is never used again within the table. */
  String name() {
    return folder + "/" + prefix;
  }

  boolean isPacked() {
    return prefix.endsWith(PACK);
  }

  /** Its pack, or the folder of the task attempt that wrote it. */
  public String container() {
    return isPacked() ? name() : folder;
  }

  public long storedLength() {
    return lengths.values().stream().mapToLong(Long::longValue).sum();
  }

  public StoredFile withShift(long shift) {
    Description shifted =
        description == null
            ? null
            : new Description(
                description.outline().shifted(shift - timestampShift), description.profile());
    return new StoredFile(folder, prefix, lengths, dataLength, partitions, shift, shifted);
  }

  /** The file that holds a component. */
  public Path component(Folder data, Component component) {
    return data.file(isPacked() ? name() : name() + component.suffix());
  }

  public void delete(Folder data) throws IOException {
    for (Component component : isPacked() ? Set.of(Component.DATA) : lengths.keySet()) {
      data.volume().delete(component(data, component));
    }
  }

  public static FileScan scan(TableSchema schema, Folder data, List<StoredFile> files) {
    return new FileScan(
        schema, new FileSet(files.stream().map(file -> file.describe(data)).toList()));
  }

  /** Whether the file may hold a cell of this column with a timestamp above {@code after}. */
  public boolean mayHold(Folder data, Column column, long after) {
    DataFile file = describe(data);
    if (file.outline().statistics().maxTimestamp() <= after) {
      return false;
    }
    SerializationHeader header = file.open().header();
    return Stream.concat(header.statics().stream(), header.regulars().stream())
        .anyMatch(stored -> stored.name().equals(column.name()));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof StoredFile that
        && folder.equals(that.folder)
        && prefix.equals(that.prefix);
  }

  @Override
  public int hashCode() {
    return 31 * folder.hashCode() + prefix.hashCode();
  }

  private DataFile describe(Folder data) {
    Path path = component(data, Component.DATA);
    // No stamp is needed, since a path is never used twice.
    Components components =
        isPacked()
            ? new PackedComponents(data, path, lengths)
            : new HadoopComponents(data.settings(), path, lengths, 0);
    DataFile file =
        DataFile.of(
            timestampShift == 0 ? components : new ShiftedComponents(components, timestampShift));
    Description known = description;
    return known == null
        ? file
        : file.withOutline(known.outline())
            .withProfile(() -> ProfileText.decode(known.profile(), components.name()));
  }
}
