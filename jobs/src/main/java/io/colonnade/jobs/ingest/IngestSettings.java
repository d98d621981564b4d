package io.colonnade.jobs.ingest;

import io.colonnade.jobs.ingest.formats.ColumnChoice;
import java.io.Serializable;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/**
 * What the user said about the files. What is null is inferred from them.
 *
 * @param zone the zone of times that carry no offset
 * @param encoding that of text files; null for UTF-8
 * @param keepFractions whether the table can hold a rate such as 61.4
 * @param keepRejects whether to read on after a bad line
 */
public record IngestSettings(
    ColumnChoice columns,
    @Nullable String timeFormat,
    ZoneId zone,
    @Nullable Pass repeatedHour,
    @Nullable String encoding,
    boolean keepFractions,
    boolean keepRejects)
    implements Serializable {

  /** One of the two times that the clock shows an hour when summer time ends. */
  public enum Pass {
    EARLIER,
    LATER
  }
}
