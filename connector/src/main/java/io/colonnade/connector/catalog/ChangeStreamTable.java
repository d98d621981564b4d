package io.colonnade.connector.catalog;

import io.colonnade.connector.address.TableAddress;
import io.colonnade.connector.options.Option;
import io.colonnade.connector.options.Options;
import io.colonnade.connector.options.ReadOptions;
import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.backend.store.StoreTable;
import io.colonnade.storage.changes.ChangesTable;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.apache.spark.sql.connector.catalog.SupportsRead;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.connector.read.Scan;
import org.apache.spark.sql.connector.read.ScanBuilder;
import org.apache.spark.sql.connector.read.streaming.MicroBatchStream;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/** The changes of a store's table, as the source of a stream. */
final class ChangeStreamTable implements SupportsRead {
  private final TableAddress address;
  private final StoreTable store;
  private final ColonnadeTable view;

  ChangeStreamTable(TableAddress address) {
    for (Option option : List.of(Option.VERSION_AS_OF, Option.AS_OF, Option.CHANGES_FROM)) {
      if (address.options().has(option)) {
        throw new ColonnadeException(
            "Option %s is not for a stream, which follows the commits; changesSince says where it starts"
                .formatted(option.key()));
      }
    }
    this.address = address;
    store = TableAddress.requireStore(address.require(), "a stream of changes");
    view = new ColonnadeTable(address, store);
  }

  @Override
  public String name() {
    return view.name();
  }

  @Override
  @SuppressWarnings("deprecation") // Abstract in Spark 3.5, and columns() derives from it.
  public StructType schema() {
    return view.schema();
  }

  @Override
  public Set<TableCapability> capabilities() {
    return Set.of(TableCapability.MICRO_BATCH_READ);
  }

  /** The address has the stream's options already. */
  @Override
  public ScanBuilder newScanBuilder(CaseInsensitiveStringMap given) {
    return StreamScan::new;
  }

  private final class StreamScan implements Scan {
    @Override
    public StructType readSchema() {
      return view.schema();
    }

    @Override
    public String description() {
      return "Colonnade changes of " + store.location();
    }

    @Override
    public ColumnarSupportMode columnarSupportMode() {
      return ColumnarSupportMode.SUPPORTED;
    }

    @Override
    public MicroBatchStream toMicroBatchStream(String checkpoint) {
      Options options = address.options();
      return new ChangeStream(
          store,
          (ChangesTable) address.show(store),
          readSchema(),
          ReadOptions.of(options, view.textColumns(), address.session().zone(), Instant.now()),
          options.has(Option.CHANGES_SINCE)
              ? options.number(Option.CHANGES_SINCE, 1, Long.MAX_VALUE)
              : ChangeStream.BEFORE_FIRST_VERSION);
    }
  }
}
