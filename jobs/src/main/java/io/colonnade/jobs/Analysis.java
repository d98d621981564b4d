package io.colonnade.jobs;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.not;

import io.colonnade.jobs.cli.RangeOptions;
import io.colonnade.jobs.cli.RerunOptions;
import io.colonnade.jobs.cli.TableOptions;
import io.colonnade.jobs.cli.TargetOptions;
import io.colonnade.jobs.heartrate.KnownPets;
import io.colonnade.jobs.heartrate.PetIds;
import io.colonnade.jobs.heartrate.RateSource;
import io.colonnade.jobs.heartrate.Readings;
import io.colonnade.jobs.heartrate.Scope;
import io.colonnade.jobs.heartrate.ValidRates;
import io.colonnade.jobs.output.Counts;
import io.colonnade.jobs.output.PrintFormat;
import io.colonnade.jobs.output.Result;
import io.colonnade.jobs.output.ResultFolder;
import io.colonnade.jobs.output.ResultTable;
import io.colonnade.jobs.table.CatalogTable;
import io.colonnade.storage.ColonnadeException;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.NumericType;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** A command that turns readings into a result, which it stores, writes as Parquet or prints. */
abstract class Analysis extends Job {
  @Mixin TableOptions table;
  @Mixin RangeOptions range;
  @Mixin TargetOptions target;
  @Mixin RerunOptions rerun;

  @Option(names = "--out", paramLabel = "DIR", description = "Write the result here as Parquet.")
  @Nullable String out;

  @Option(
      names = "--format",
      paramLabel = "table|csv|raw-csv",
      description = "How to print the result when there is no --into or --out.")
  PrintFormat format = PrintFormat.TABLE;

  @Option(
      names = "--valid",
      paramLabel = "MIN-MAX",
      converter = ValidRange.class,
      description = "Take only these rates for readings, such as 30-250. Zero is never one.")
  ValidRates valid = ValidRates.ANY;

  static final class ValidRange implements ITypeConverter<ValidRates> {
    private static final Pattern RANGE = Pattern.compile("(\\d{1,9}) ?- ?([1-9]\\d{0,8})");

    @Override
    public ValidRates convert(String text) {
      Matcher range = RANGE.matcher(text);
      if (!range.matches() || Integer.parseInt(range.group(1)) > Integer.parseInt(range.group(2))) {
        throw new TypeConversionException("'" + text + "' is not a range such as 30-250");
      }
      return new ValidRates(Integer.parseInt(range.group(1)), Integer.parseInt(range.group(2)));
    }
  }

  abstract Result analyse(RateSource source, Scope scope);

  @Override
  final void run(SparkSession spark) throws IOException {
    if (out != null && target.isGiven()) {
      throw new ColonnadeException("Pass either --into or --out");
    }
    if (target.isGiven() && !target.namesTable()) {
      throw new ColonnadeException("Name the table to write with --into");
    }
    CatalogTable source = announce(table.toRead(spark));
    Dataset<Row> readings = readings(source);
    String petType = source.cqlType(Readings.PET);
    Scope scope = range.scope(session.zone(), petType.endsWith("uuid"));
    Optional<Dataset<Row>> ids = originalIds(source);
    if (!scope.pets().isEmpty()) {
      boolean mayBeGone = rerun.from(source).missing() != null;
      new KnownPets(source.toString(), readings, ids.orElse(null))
          .require(spec.findOption("--pet").getValue(), scope, mayBeGone);
    }
    Result result = analyse(new RateSource(source.toString(), readings, valid), scope);
    if (ids.isPresent()) {
      result = result.withRows(result.rows().join(ids.get(), new String[] {Readings.PET}, "left"));
    }
    progress("Computing " + result.definition());
    if (out != null) {
      report(
          "Wrote "
              + Counts.of(ResultFolder.replace(out, result, rerun.from(source)), "row")
              + " to "
              + out);
    } else if (target.isGiven()) {
      CatalogTable into = target.table(source);
      ResultTable.Change change = ResultTable.replace(into, result, petType, rerun.from(source));
      report(
          "Stored %s in %s%s"
              .formatted(
                  Counts.of(change.stored(), "row"),
                  into,
                  change.removed() == 0
                      ? ""
                      : ", removed " + Counts.of(change.removed(), "old row")));
    } else {
      format.print(result.rows().orderBy(Readings.PET, result.timeColumn()), out(), err());
    }
  }

  /** The source's rows, except those that lack a pet or a time, or whose rate is NaN. */
  private static Dataset<Row> readings(CatalogTable source) {
    Dataset<Row> rows = source.read(Readings.PET, Readings.TIME, Readings.RATE);
    DataType rate = rows.schema().apply(Readings.RATE).dataType();
    if (!rows.schema().apply(Readings.TIME).dataType().equals(DataTypes.TimestampType)
        || !(rate instanceof NumericType)) {
      throw new ColonnadeException(
          "In %s, time must be a timestamp and heart_rate a number".formatted(source));
    }
    // Filters only where they can matter, since one may keep an aggregate from being pushed down.
    if (!source.primaryKey().containsAll(Readings.KEY)) {
      rows = rows.where(col(Readings.PET).isNotNull().and(col(Readings.TIME).isNotNull()));
    }
    boolean floating = rate.equals(DataTypes.DoubleType) || rate.equals(DataTypes.FloatType);
    return floating ? rows.where(not(col(Readings.RATE).isNaN())) : rows;
  }

  private static Optional<Dataset<Row>> originalIds(CatalogTable source) {
    CatalogTable pets = source.sibling(PetIds.TABLE);
    if (!pets.exists()
        || !List.of(pets.read().columns()).contains(PetIds.ORIGINAL_ID)
        || !pets.primaryKey().equals(List.of(Readings.PET))
        || !pets.cqlType(Readings.PET).equals(source.cqlType(Readings.PET))) {
      return Optional.empty();
    }
    return Optional.of(pets.read(Readings.PET, PetIds.ORIGINAL_ID));
  }
}
