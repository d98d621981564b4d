package io.colonnade.connector.write.delta;

import io.colonnade.connector.convert.SparkNames;
import io.colonnade.connector.read.Hint;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.ScalarType;
import io.colonnade.storage.table.Field;
import java.util.HashSet;
import java.util.Set;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.connector.expressions.NamedReference;
import org.apache.spark.sql.connector.read.ScanBuilder;
import org.apache.spark.sql.connector.write.DeltaWrite;
import org.apache.spark.sql.connector.write.DeltaWriteBuilder;
import org.apache.spark.sql.connector.write.LogicalWriteInfo;
import org.apache.spark.sql.connector.write.SupportsDelta;
import org.apache.spark.sql.connector.write.WriteBuilder;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.jspecify.annotations.Nullable;

/** One UPDATE, MERGE or DELETE. A DELETE that tombstones alone express never gets to its scan. */
public final class DeltaOperation implements SupportsDelta {
  private final Command command;
  private final DeltaTarget target;

  public DeltaOperation(Command command, DeltaTarget target) {
    this.command = command;
    this.target = target;
    if (command == Command.DELETE) {
      ListedKeys.addTo(SparkSession.active());
    }
  }

  /**
   * The write of the running statement if that is a MERGE that only inserts, and otherwise null.
   */
  public static @Nullable WriteBuilder insertOnlyMerge(DeltaTarget target, LogicalWriteInfo info) {
    DeltaStatement statement = DeltaStatement.ofInsertOnlyMerge();
    return statement == null ? null : builder(Command.MERGE, target, statement, info);
  }

  @Override
  public Command command() {
    return command;
  }

  @Override
  public NamedReference[] rowId() {
    return new NamedReference[0];
  }

  @Override
  public NamedReference[] requiredMetadataAttributes() {
    return new NamedReference[] {SparkNames.reference(StoredRow.NAME)};
  }

  @Override
  public ScanBuilder newScanBuilder(CaseInsensitiveStringMap options) {
    return new DeltaScanBuilder(
        target.newScanBuilder(options).with(Hint.Use.ROWS),
        target.storedRow(),
        fieldsToRead(DeltaStatement.of(this)));
  }

  @Override
  public DeltaWriteBuilder newWriteBuilder(LogicalWriteInfo info) {
    return builder(command, target, DeltaStatement.of(this), info);
  }

  private static DeltaWriteBuilder builder(
      Command command,
      DeltaTarget target,
      @Nullable DeltaStatement statement,
      LogicalWriteInfo info) {
    return new DeltaWriteBuilder() {
      @Override
      public DeltaWrite build() {
        return new EditWrite(command, target, statement, info);
      }
    };
  }

  /** The parts of the {@link StoredRow} that the writer will look at. */
  private Set<Field> fieldsToRead(@Nullable DeltaStatement statement) {
    StoredRow row = target.storedRow();
    Set<Field> fields = new HashSet<>();
    row.schema().primaryKey().forEach(column -> fields.add(row.value(column)));
    if (RowKeys.needToken(row.schema())) {
      fields.add(new Field.Token());
    }
    if (statement == null) {
      return fields;
    }
    for (Column column : row.others()) {
      boolean hasTimes =
          column.type() != ScalarType.COUNTER
              && !(column.type().isMultiCell() && target.hidesElementTimes());
      boolean assigned = statement.assigns(column);
      if (assigned) {
        fields.add(row.value(column));
      }
      if (hasTimes && assigned) {
        fields.add(new Field.Ttl(column));
      }
      if (hasTimes && (assigned || statement.deletes())) {
        fields.add(new Field.WriteTime(column));
      }
    }
    return fields;
  }
}
