package io.colonnade.storage.files;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.lang.ref.SoftReference;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;
import org.jspecify.annotations.Nullable;

/**
 * The files of one plan, by their indexes in the {@link FileSet}. Spark broadcasts a plan's readers
 * once, but deserializes them for every task. Many files therefore travel as compressed bytes,
 * which each executor unpacks once.
 */
final class ShippedFiles implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final int FEW_FILES = 16;
  private static final int REMEMBERED_PLANS = 8;
  private static final Map<UUID, SoftReference<DataFile[]>> UNPACKED =
      new LinkedHashMap<>(16, 0.75f, true);

  private final UUID id = UUID.randomUUID();
  private final BitSet indexes;

  /** Null at the indexes that no split has. */
  private transient @Nullable DataFile[] files;

  private transient byte @Nullable [] packed;

  ShippedFiles(FileSet all, BitSet reached) {
    indexes = reached;
    files = new DataFile[reached.length()];
    reached.stream().forEach(index -> files[index] = all.files().get(index));
  }

  DataFile get(int index) {
    return Objects.requireNonNull(
        index < files.length ? files[index] : null, "The split is of another plan");
  }

  private synchronized void writeObject(ObjectOutputStream out) throws IOException {
    out.defaultWriteObject();
    if (indexes.cardinality() <= FEW_FILES) {
      writeFiles(out);
      return;
    }
    if (packed == null) {
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      try (ObjectOutputStream inner =
          new ObjectOutputStream(new BufferedOutputStream(new DeflaterOutputStream(bytes)))) {
        writeFiles(inner);
      }
      packed = bytes.toByteArray();
    }
    out.writeObject(packed);
  }

  private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
    in.defaultReadObject();
    if (indexes.cardinality() <= FEW_FILES) {
      files = readFiles(in);
      return;
    }
    byte[] bytes = (byte[]) in.readObject();
    synchronized (UNPACKED) {
      SoftReference<DataFile[]> remembered = UNPACKED.get(id);
      DataFile[] found = remembered == null ? null : remembered.get();
      if (found == null) {
        try (ObjectInputStream inner =
            new ObjectInputStream(
                new BufferedInputStream(
                    new InflaterInputStream(new ByteArrayInputStream(bytes))))) {
          found = readFiles(inner);
        }
        UNPACKED.put(id, new SoftReference<>(found));
        if (UNPACKED.size() > REMEMBERED_PLANS) {
          UNPACKED.remove(UNPACKED.keySet().iterator().next());
        }
      }
      files = found;
    }
  }

  private void writeFiles(ObjectOutputStream out) throws IOException {
    for (int index : indexes.stream().toArray()) {
      out.writeObject(files[index]);
    }
  }

  private DataFile[] readFiles(ObjectInputStream in) throws IOException, ClassNotFoundException {
    DataFile[] read = new DataFile[indexes.length()];
    for (int index : indexes.stream().toArray()) {
      read[index] = (DataFile) in.readObject();
    }
    return read;
  }
}
