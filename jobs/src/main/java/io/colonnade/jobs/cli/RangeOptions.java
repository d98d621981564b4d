package io.colonnade.jobs.cli;

import io.colonnade.jobs.heartrate.PetIds;
import io.colonnade.jobs.heartrate.Scope;
import io.colonnade.storage.ColonnadeException;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAccessor;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The pets and the time that an analysis covers. */
public final class RangeOptions {
  @Option(
      names = "--from",
      paramLabel = "TIME",
      description = "The start, such as 2019-03-04 or '2019-03-04 07:30'.")
  @Nullable String from;

  @Option(names = "--to", paramLabel = "TIME", description = "The end, which is left out.")
  @Nullable String to;

  @Option(names = "--pet", paramLabel = "ID", description = "A UUID or an original id; repeatable.")
  List<String> pets = List.of();

  public List<String> typedPets() {
    return pets;
  }

  /** A pet's original id is turned into its UUID only if the table's pet column holds UUIDs. */
  public Scope scope(ZoneId zone, boolean byUuid) {
    Instant start = instant("--from", from, zone);
    Instant end = instant("--to", to, zone);
    if (start != null && end != null && !start.isBefore(end)) {
      throw new ColonnadeException(
          "--from %s is not before --to %s, which is left out".formatted(from, to));
    }
    List<String> ids = pets.stream().map(id -> byUuid ? PetIds.uuid(id.strip()) : id).toList();
    return new Scope(ids, start, end, zone);
  }

  private static @Nullable Instant instant(String option, @Nullable String text, ZoneId zone) {
    if (text == null) {
      return null;
    }
    String iso = text.strip().replace(' ', 'T');
    try {
      if (!iso.contains("T")) {
        return LocalDate.parse(iso).atStartOfDay(zone).toInstant();
      }
      TemporalAccessor time =
          DateTimeFormatter.ISO_DATE_TIME.parseBest(iso, OffsetDateTime::from, LocalDateTime::from);
      return time instanceof LocalDateTime local
          ? local.atZone(zone).toInstant()
          : Instant.from(time);
    } catch (DateTimeException e) {
      throw new ColonnadeException(
          "%s '%s' is not a time such as 2019-03-04, '2019-03-04 07:30' or 2019-03-04T07:30+01:00"
              .formatted(option, text),
          e);
    }
  }
}
