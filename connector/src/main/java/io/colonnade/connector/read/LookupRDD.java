package io.colonnade.connector.read;

import io.colonnade.storage.table.TableSnapshot;
import java.io.Serializable;
import java.util.Iterator;
import org.apache.spark.Partition;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import scala.collection.JavaConverters;
import scala.reflect.ClassTag;
import scala.reflect.ClassTag$;

/** Joins each partition of an RDD with the rows that it looks up in a table. */
public final class LookupRDD extends RDD<InternalRow> {
  private static final long serialVersionUID = 1L;
  private static final ClassTag<InternalRow> ROWS = ClassTag$.MODULE$.apply(InternalRow.class);

  /** Lets the driver find out which snapshot an RDD reads. It is not sent to executors. */
  public final transient TableSnapshot snapshot;

  private final TaskJoin join;

  /** What one task does. */
  @FunctionalInterface
  public interface TaskJoin extends Serializable {
    Iterator<InternalRow> of(Iterator<InternalRow> rows, TaskContext task);
  }

  public LookupRDD(RDD<InternalRow> rows, TableSnapshot snapshot, TaskJoin join) {
    super(rows, ROWS);
    this.snapshot = snapshot;
    this.join = join;
  }

  @Override
  public Partition[] getPartitions() {
    return firstParent(ROWS).partitions();
  }

  @Override
  public scala.collection.Iterator<InternalRow> compute(Partition partition, TaskContext task) {
    Iterator<InternalRow> rows =
        JavaConverters.asJavaIterator(firstParent(ROWS).iterator(partition, task));
    return JavaConverters.asScalaIterator(join.of(rows, task));
  }
}
