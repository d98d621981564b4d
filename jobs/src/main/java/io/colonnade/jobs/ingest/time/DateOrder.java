package io.colonnade.jobs.ingest.time;

import com.esotericsoftware.kryo.DefaultSerializer;
import com.esotericsoftware.kryo.serializers.JavaSerializer;
import io.colonnade.storage.ColonnadeException;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * What a file's dates say about the order of day and month, as an example of each kind seen.
 *
 * @param doubtful a date that can be read in both orders, with different results
 */
@DefaultSerializer(JavaSerializer.class)
public record DateOrder(
    @Nullable String monthFirst, @Nullable String dayFirst, @Nullable String doubtful)
    implements Serializable {
  public static final DateOrder UNKNOWN = new DateOrder(null, null, null);

  public DateOrder plus(DateOrder later) {
    return new DateOrder(
        monthFirst == null ? later.monthFirst : monthFirst,
        dayFirst == null ? later.dayFirst : dayFirst,
        doubtful == null ? later.doubtful : doubtful);
  }

  /** Whether doubtful dates, which were read month first, have to be read again day first. */
  public boolean wasMisread() {
    return doubtful != null && dayFirst != null && monthFirst == null;
  }

  /** Refuses a whole file whose dates leave the order open. */
  public void requireSettled(String file) {
    String remedy = "Pass --time-format mdy if the month comes first, or dmy if the day does";
    if (monthFirst != null && dayFirst != null) {
      throw new ColonnadeException(
          "%s has dates in both orders, such as \"%s\" and \"%s\". %s"
              .formatted(file, monthFirst, dayFirst, remedy));
    }
    if (doubtful != null && monthFirst == null && dayFirst == null) {
      throw new ColonnadeException(
          "%s: day and month cannot be told apart in dates such as \"%s\". %s"
              .formatted(file, doubtful, remedy));
    }
  }
}
