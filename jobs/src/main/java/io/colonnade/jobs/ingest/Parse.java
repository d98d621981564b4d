package io.colonnade.jobs.ingest;

import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.apache.hadoop.io.IOUtils;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.storage.StorageLevel;
import org.apache.spark.util.SerializableConfiguration;
import org.apache.spark.util.TaskFailureListener;

/**
 * One reading of all the files.
 *
 * @param tallies one for each piece
 * @param items what {@link PieceParser} yields, kept on the executors' disks
 */
record Parse(
    List<InputFile> files, List<Piece> pieces, List<Tally> tallies, JavaRDD<Serializable> items) {

  static Parse run(
      JavaSparkContext context,
      Broadcast<SerializableConfiguration> conf,
      List<InputFile> files,
      IngestSettings settings,
      long pieceSize) {
    List<Piece> pieces = Piece.cut(files, pieceSize);
    long bytes = files.stream().mapToLong(InputFile::length).sum();
    // Small files share a task.
    int tasks =
        (int) Math.min(pieces.size(), context.defaultParallelism() * (4 + bytes / pieceSize));
    JavaRDD<Serializable> items =
        context
            .parallelize(pieces, tasks)
            .flatMap(piece -> parse(piece, conf.value(), settings))
            .persist(StorageLevel.DISK_ONLY());
    return new Parse(files, pieces, only(Tally.class, items).collect(), items);
  }

  static <T> JavaRDD<T> only(Class<T> kind, JavaRDD<Serializable> items) {
    return items.filter(kind::isInstance).map(kind::cast);
  }

  private static Iterator<Serializable> parse(
      Piece piece, SerializableConfiguration conf, IngestSettings settings) {
    try {
      Records records = piece.open(conf.value());
      TaskFailureListener close = (task, failure) -> IOUtils.closeStream(records);
      TaskContext.get().addTaskFailureListener(close);
      return new PieceParser(piece, records, settings);
    } catch (IOException e) {
      throw InputFile.unreadable(piece.file().name(), e);
    }
  }

  /** What the dates of each whole file say. */
  List<DateOrder> dateOrders() {
    List<DateOrder> orders = new ArrayList<>(Collections.nCopies(files.size(), DateOrder.UNKNOWN));
    for (Piece piece : pieces) {
      int file = piece.fileIndex();
      orders.set(file, orders.get(file).plus(tallies.get(piece.index()).dateOrder));
    }
    return orders;
  }

  /** The files as they should have been read; equal to {@link #files} if they were. */
  List<InputFile> corrected() {
    List<InputFile> corrected = new ArrayList<>(files);
    List<DateOrder> orders = dateOrders();
    for (Piece piece : pieces) {
      int index = piece.fileIndex();
      InputFile file = corrected.get(index);
      if (tallies.get(piece.index()).spansLines && piece.stretch().end() != Long.MAX_VALUE) {
        file = file.unsplit();
      }
      if (orders.get(index).wasMisread()) {
        file = file.withTimeFormat(TimeParser.DAY_FIRST);
      }
      corrected.set(index, file);
    }
    return corrected;
  }

  /** For each piece, the lines of its file that come before it. */
  long[] linesBefore() {
    long[] before = new long[pieces.size()];
    for (int i = 1; i < before.length; i++) {
      boolean sameFile = pieces.get(i).fileIndex() == pieces.get(i - 1).fileIndex();
      before[i] = sameFile ? before[i - 1] + tallies.get(i - 1).lines : 0;
    }
    return before;
  }
}
