package io.colonnade.jobs.load;

import io.colonnade.jobs.ingest.IngestSettings;
import java.io.Serializable;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/**
 * What the user said about the files.
 *
 * @param zone the zone of times that carry no offset
 * @param encoding that of text files, which is then enforced; null for UTF-8
 * @param keepRejects whether to read on after a bad line
 */
public record LoadSettings(
    Target target,
    @Nullable String timeFormat,
    ZoneId zone,
    IngestSettings.@Nullable Pass repeatedHour,
    @Nullable String encoding,
    boolean decimalComma,
    boolean keepRejects)
    implements Serializable {}
