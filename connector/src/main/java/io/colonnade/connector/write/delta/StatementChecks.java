package io.colonnade.connector.write.delta;

import io.colonnade.connector.options.Option;
import io.colonnade.connector.options.WriteOptions;
import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.ScalarType;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.table.Field;
import io.colonnade.storage.table.RowWriter;
import java.util.Set;
import org.apache.spark.sql.connector.write.RowLevelOperation.Command;

/** Refuses a statement that cannot be right, before it reads or writes anything. */
record StatementChecks(Command command, TableSchema schema, DeltaStatement statement) {
  void run(DeltaTarget table, DeltaTarget.Opened target, WriteOptions options) {
    if (command == Command.DELETE && statement.tested().isEmpty()) {
      target.confirmEmptying().run();
    }
    refuseOption(target.options().has(Option.AS_OF), Option.AS_OF);
    if (command != Command.DELETE) {
      refuseOption(options.hasWritetime(), Option.WRITETIME);
      refuseOption(options.ifNotExists(), Option.IF_NOT_EXISTS);
      refuseOption(options.ignoreNulls() && !statement.assigned().isEmpty(), Option.IGNORE_NULLS);
      if (options.ttl().column() != null) {
        throw refusal("option ttl must be a number here, not a column");
      }
    }
    Set<String> masked = target.pinned().maskedColumns();
    for (Column column : schema.columns()) {
      if (masked.contains(column.name()) && statement.reads(column)) {
        throw refusal(
            "this role sees column %s masked, and the mask would stand in for the data. Grant it UNMASK"
                .formatted(column.name()));
      }
      if (statement.assigns(column)) {
        checkAssignment(column, table, options);
      }
    }
    for (Field field : table.storedRow().fields()) {
      if (!(field instanceof Field.Value) && schema.column(field.name()) != null) {
        throw refusal(
            "its column %s hides the metadata column of that name".formatted(field.name()));
      }
    }
  }

  private void checkAssignment(Column column, DeltaTarget table, WriteOptions options) {
    // A MERGE may assign a key to itself, as SET * does, so there each row is checked.
    if (column.isPrimaryKey() && command == Command.UPDATE) {
      throw refusal(RowKeys.cannotSet(column));
    }
    if (column.type() == ScalarType.COUNTER) {
      throw refusal(
          "column %s is a counter, which cannot be set. An INSERT adds to it"
              .formatted(column.name()));
    }
    Set<String> sources = statement.assigned().getOrDefault(column.name(), Set.of());
    if (column.kind() == Column.Kind.STATIC && !DeltaStatement.arePerPartition(sources, schema)) {
      throw refusal(
          ("column %s is static, and each row of a partition could give it another value."
                  + " MERGE from a query that has one value for each partition")
              .formatted(column.name()));
    }
    if (column.type().isMultiCell()
        && !column.isPrimaryKey()
        && options.ttl().constant() == RowWriter.DEFAULT_TTL
        && table.hidesElementTimes()) {
      throw refusal(
          "before Cassandra 5.0, CQL does not tell the TTL of %s, which is a %s. %s"
              .formatted(column.name(), column.type().cql(), RowChanges.GIVE_TTL));
    }
  }

  private void refuseOption(boolean isSet, Option option) {
    if (isSet) {
      throw refusal("it cannot honour the option %s; unset that".formatted(option.key()));
    }
  }

  private ColonnadeException refusal(String reason) {
    return new ColonnadeException(
        "Cannot run this %s on %s: %s".formatted(command, schema.qualifiedName(), reason));
  }
}
