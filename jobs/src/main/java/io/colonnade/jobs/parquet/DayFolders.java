package io.colonnade.jobs.parquet;

import java.io.Serializable;
import java.time.LocalDate;
import java.time.ZoneId;

/**
 * Asks for a folder for each day, such as {@code day=2024-04-13}.
 *
 * @param label what the folders' names start with
 * @param column the timestamp or date that gives a row's day
 * @param written false to leave that column out of the files; it must then be the last
 * @param grouped whether a task's rows come day by day, so that it needs only one open file
 */
public record DayFolders(String label, String column, ZoneId zone, boolean written, boolean grouped)
    implements Serializable {
  /** How Spark and Hive name the folder of rows whose time is null. */
  public static final String NO_DAY = "__HIVE_DEFAULT_PARTITION__";

  String name(long day) {
    return label + "=" + (day == DayReader.NONE ? NO_DAY : LocalDate.ofEpochDay(day));
  }
}
