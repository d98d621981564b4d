package io.colonnade.storage.backend.store.log;

import io.colonnade.storage.backend.store.volume.Folder;
import io.colonnade.storage.sstable.writer.SSTableFormat;
import java.io.Serializable;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Where one write puts its files. They go in a subfolder of the data folder that is named after the
 * hour in which the write started, so that no folder outgrows HDFS's limit. Each task attempt names
 * its folder and its packs {@code <start time>-<random>-<attempt>}.
 *
 * @param packs whether each small SSTable is packed into one file, which no server can read
 * @param startTime in milliseconds
 */
public record Workspace(Folder data, SSTableFormat format, boolean packs, long startTime, String id)
    implements Serializable {
  private static final Pattern ATTEMPT =
      Pattern.compile("(?:[^/]+/)?(\\d{1,18})-\\p{XDigit}{16}-.+");
  private static final Pattern HOUR = Pattern.compile("\\d{4}-\\d\\d-\\d\\dT\\d\\d");
  private static final DateTimeFormatter HOUR_NAME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH", Locale.ROOT).withZone(ZoneOffset.UTC);

  public static Workspace start(Folder data, SSTableFormat format, boolean packs, long startTime) {
    String random = HexFormat.of().toHexDigits(UUID.randomUUID().getLeastSignificantBits());
    return new Workspace(data, format, packs, startTime, startTime + "-" + random + "-");
  }

  /**
   * Whether a path in a data folder belongs to a task attempt of a write that started before a
   * time.
   */
  static boolean startedBefore(String container, long time) {
    Matcher name = ATTEMPT.matcher(container);
    return name.matches() && Long.parseLong(name.group(1)) < time;
  }

  /** Selects the hour folders that may hold writes that started before a time. */
  static List<String> hoursBefore(List<String> names, long time) {
    String last = hourOf(time);
    return names.stream()
        .filter(HOUR.asMatchPredicate())
        .filter(hour -> hour.compareTo(last) <= 0)
        .toList();
  }

  public String hour() {
    return hourOf(startTime);
  }

  public String attemptName(long attempt) {
    return id + attempt;
  }

  /** Deletes what any attempt has written, as far as that is possible. */
  public void discard() {
    Folder hour = data.child(hour());
    data.tryRun(
        "tidy",
        () -> {
          for (String name : hour.list()) {
            if (name.startsWith(id)) {
              hour.volume().delete(hour.file(name));
            }
          }
        });
  }

  private static String hourOf(long time) {
    return HOUR_NAME.format(Instant.ofEpochMilli(time));
  }
}
