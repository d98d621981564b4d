package io.colonnade.storage.backend.store;

import io.colonnade.storage.backend.store.volume.Folder;
import io.colonnade.storage.backend.store.volume.LocalVolume;
import io.colonnade.storage.backend.store.volume.Volume;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.fs.Path;

/** The local disk, with a chance to interfere before and after each step that changes it. */
public final class FaultyVolume implements Volume {
  private static final long serialVersionUID = 1L;

  enum Step {
    CREATE,
    WRITE,
    CLOSE,
    MAKE_FOLDERS,
    SYNC_FOLDER,
    PUBLISH,
    MOVE,
    DELETE
  }

  interface Fault {
    /** Does the step, or not, and may throw. */
    void around(Step step, Path path, Folder.Step work) throws IOException;
  }

  private final Volume disk = new LocalVolume();
  private final transient Fault fault;

  private FaultyVolume(Fault fault) {
    this.fault = fault;
  }

  static Folder with(Folder folder, Fault fault) {
    return new Folder(folder.path(), new FaultyVolume(fault), folder.settings(), folder.clock());
  }

  /** No fault: this volume is quicker, since it never waits for the disk. */
  public static Folder withoutSyncs(Folder folder) {
    return with(folder, (step, path, work) -> work.run());
  }

  public static Folder beforeFirstPublish(Folder folder, Runnable action) {
    AtomicInteger publishes = new AtomicInteger();
    return with(
        folder,
        (step, path, work) -> {
          if (step == Step.PUBLISH && publishes.getAndIncrement() == 0) {
            action.run();
          }
          work.run();
        });
  }

  @Override
  public void requireAtomicPublish(Path path) {}

  @Override
  public OutputStream create(Path file) throws IOException {
    fault.around(Step.CREATE, file, () -> new FileOutputStream(file.toUri().getPath()).close());
    return new OutputStream() {
      @Override
      public void write(int value) throws IOException {
        write(new byte[] {(byte) value}, 0, 1);
      }

      /** In two parts, so that a failure leaves a torn file. */
      @Override
      public void write(byte[] bytes, int offset, int length) throws IOException {
        try (OutputStream stream = new FileOutputStream(file.toUri().getPath(), true)) {
          int half = length / 2;
          fault.around(Step.WRITE, file, () -> stream.write(bytes, offset, half));
          stream.write(bytes, offset + half, length - half);
        }
      }

      @Override
      public void close() throws IOException {
        fault.around(Step.CLOSE, file, () -> {});
      }
    };
  }

  @Override
  public InputStream open(Path file) throws IOException {
    return disk.open(file);
  }

  @Override
  public boolean exists(Path path) throws IOException {
    return disk.exists(path);
  }

  @Override
  public List<String> list(Path folder) throws IOException {
    return disk.list(folder);
  }

  @Override
  public void makeFolders(Path folder) throws IOException {
    fault.around(Step.MAKE_FOLDERS, folder, () -> disk.makeFolders(folder));
  }

  @Override
  public void syncFolder(Path folder) throws IOException {
    fault.around(Step.SYNC_FOLDER, folder, () -> {});
  }

  @Override
  public void publish(Path file, Path target) throws IOException {
    fault.around(Step.PUBLISH, target, () -> disk.publish(file, target));
  }

  @Override
  public void move(Path source, Path target) throws IOException {
    fault.around(Step.MOVE, target, () -> disk.move(source, target));
  }

  @Override
  public void delete(Path path) throws IOException {
    fault.around(Step.DELETE, path, () -> disk.delete(path));
  }

  @Override
  public void deleteIfEmpty(Path folder) throws IOException {
    fault.around(Step.DELETE, folder, () -> disk.deleteIfEmpty(folder));
  }
}
