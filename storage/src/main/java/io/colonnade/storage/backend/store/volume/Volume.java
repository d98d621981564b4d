package io.colonnade.storage.backend.store.volume;

import io.colonnade.storage.LocalPaths;
import io.colonnade.storage.files.hadoop.SharedConfiguration;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.util.List;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** What the store needs of a file system. All its writes pass through here. */
public interface Volume extends Serializable {
  /** The volume of a qualified path. */
  static Volume of(Path path, SharedConfiguration settings) {
    return LocalPaths.isLocal(path) ? new LocalVolume() : new HadoopVolume(settings);
  }

  /** Refuses a file system on which two writers could both {@link #publish} the same name. */
  void requireAtomicPublish(Path path) throws IOException;

  /** Creates or replaces a file in an existing folder. It is on disk once it is closed. */
  OutputStream create(Path file) throws IOException;

  /** Opens a file, or gives null if there is none. */
  @Nullable InputStream open(Path file) throws IOException;

  boolean exists(Path path) throws IOException;

  /** The names in a folder. The list is empty if the path is missing or is not a folder. */
  List<String> list(Path folder) throws IOException;

  /** Creates a folder with its parents, durably. */
  void makeFolders(Path folder) throws IOException;

  /** Makes the folder's entries durable. */
  void syncFolder(Path folder) throws IOException;

  /** Atomically gives a file a new name, and fails if that name exists. The old name may remain. */
  void publish(Path file, Path target) throws IOException;

  /** Moves a file or a folder to a name that is free. */
  void move(Path source, Path target) throws IOException;

  /** Deletes a file, or a folder with its content, if it exists. */
  void delete(Path path) throws IOException;

  /** Deletes a folder if it is empty. */
  void deleteIfEmpty(Path folder) throws IOException;

  default void write(Path file, byte[] content) throws IOException {
    try (OutputStream stream = create(file)) {
      stream.write(content);
    }
  }

  /** The content of a small file, or null if there is none. */
  default byte @Nullable [] read(Path file) throws IOException {
    try (InputStream stream = open(file)) {
      if (stream == null) {
        return null;
      }
      byte[] content = stream.readNBytes(ChecksummedJson.MAX_BYTES + 1);
      if (content.length > ChecksummedJson.MAX_BYTES) {
        throw new IOException(
            file + " is larger than the limit of " + ChecksummedJson.MAX_BYTES + " bytes");
      }
      return content;
    }
  }
}
