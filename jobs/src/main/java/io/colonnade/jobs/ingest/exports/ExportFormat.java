package io.colonnade.jobs.ingest.exports;

import io.colonnade.jobs.ingest.formats.ColumnChoice;
import io.colonnade.jobs.ingest.formats.Columns;
import io.colonnade.jobs.ingest.formats.FileRange;
import io.colonnade.jobs.ingest.formats.Lines;
import io.colonnade.jobs.ingest.formats.RecordFormat;
import io.colonnade.jobs.ingest.formats.Records;
import io.colonnade.jobs.ingest.time.TimeParser;
import io.colonnade.storage.ColonnadeException;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** A maker's own layout, which holds one pet's readings and is read whole. */
public record ExportFormat(Maker maker, Columns columns) implements RecordFormat {
  private static final Pattern FITBIT =
      Pattern.compile("(?s)\\[\\s*\\{(?=.*\"dateTime\")[^{}]*\"value\"\\s*:\\s*\\{[^{}]*\"bpm\"");
  private static final Pattern POLAR = Pattern.compile("Name[,;]Sport[,;]Date[,;]Start time[,;]");
  private static final Pattern WITHINGS = Pattern.compile("start,duration,value\\s[^\\[]*+\\[");
  private static final Pattern WITHINGS_RATES = Pattern.compile("(?i)(.*[^a-z])?hr[^a-z]*\\.csv.*");
  private static final Pattern EMPATICA = Pattern.compile("\\d{10}(?:\\.\\d+)?\\R([\\d.]+)\\R");
  private static final Pattern XML = Pattern.compile("<[?!A-Za-z]");

  /** The makers, with what each calls the time, the rate and the type of a measure. */
  public enum Maker {
    APPLE("startDate,value,type"),
    APPLE_ZIP("startDate,value,type"),
    TCX("Time,HeartRateBpm"),
    GPX("time,hr"),
    FITBIT("dateTime,bpm"),
    POLAR("Start time + Time,HR (bpm)"),
    WITHINGS("start + duration,value"),
    EMPATICA("line 1,the lines from 3 on");

    private final String names;

    Maker(String names) {
      this.names = names;
    }
  }

  /** The export that a text file is, by its first characters. */
  public static Optional<ExportFormat> ofText(
      String name, FileRange file, Configuration conf, String opening, ColumnChoice choice)
      throws IOException {
    return Optional.ofNullable(makerOf(name, file, conf, opening, choice))
        .map(maker -> of(name, maker, choice));
  }

  public static ExportFormat ofArchive(
      String name, FileRange file, Configuration conf, ColumnChoice choice) throws IOException {
    AppleHealthRecords.inArchive(file, conf).close();
    return of(name, Maker.APPLE_ZIP, choice);
  }

  private static ExportFormat of(String name, Maker maker, ColumnChoice choice) {
    Columns columns = Columns.ofOnePet(name, List.of(maker.names.split(",", -1)), choice);
    boolean utc = maker == Maker.FITBIT || maker == Maker.GPX;
    return new ExportFormat(maker, utc ? columns.inUtc() : columns);
  }

  private static @Nullable Maker makerOf(
      String name, FileRange file, Configuration conf, String opening, ColumnChoice choice)
      throws IOException {
    if (XML.matcher(opening).lookingAt()) {
      try (Xml xml = new Xml(file.bytes(conf))) {
        return switch (xml.root()) {
          case "HealthData" -> Maker.APPLE;
          case "TrainingCenterDatabase" -> Maker.TCX;
          case "gpx" -> Maker.GPX;
          default ->
              throw new ColonnadeException(
                  name + " is XML, but neither Apple Health's export.xml, TCX nor GPX");
        };
      }
    }
    if (WITHINGS.matcher(opening).lookingAt()) {
      if (choice.rateColumn() == null && !WITHINGS_RATES.matcher(file.path().getName()).matches()) {
        throw new ColonnadeException(
            name
                + " has the layout of all Withings' measures, whose heart rates are in raw_hr_hr.csv."
                + " If this is that file, pass --rate-column value");
      }
      return Maker.WITHINGS;
    }
    Matcher empatica = EMPATICA.matcher(opening);
    if (empatica.lookingAt()) {
      if (!empatica.group(1).matches("1(\\.0*)?")) {
        throw new ColonnadeException(
            name
                + " has the layout of Empatica's E4, but not the one sample a second of its HR.csv");
      }
      return Maker.EMPATICA;
    }
    if (POLAR.matcher(opening).lookingAt()) {
      return Maker.POLAR;
    }
    return FITBIT.matcher(opening).lookingAt() ? Maker.FITBIT : null;
  }

  @Override
  public Records open(FileRange range, Configuration conf) throws IOException {
    return switch (maker) {
      case APPLE -> new AppleHealthRecords(new Xml(range.bytes(conf)));
      case APPLE_ZIP -> AppleHealthRecords.inArchive(range, conf);
      case TCX, GPX -> new TrackRecords(new Xml(range.bytes(conf)));
      case FITBIT -> new FitbitRecords(range.text(conf));
      case POLAR -> new PolarRecords(new Lines(range, conf));
      case WITHINGS -> new WithingsRecords(new Lines(range, conf));
      case EMPATICA -> new EmpaticaRecords(new Lines(range, conf));
    };
  }

  @Override
  public boolean splittable() {
    return false;
  }

  @Override
  public @Nullable String timeFormat(@Nullable String named) {
    return switch (maker) {
      case FITBIT -> TimeParser.MONTH_FIRST;
      case POLAR -> named == null ? TimeParser.DAY_FIRST : named;
      default -> named;
    };
  }
}
