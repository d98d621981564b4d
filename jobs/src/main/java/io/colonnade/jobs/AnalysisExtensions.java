package io.colonnade.jobs;

import io.colonnade.jobs.cli.AlertOptions;
import io.colonnade.jobs.cli.Converters;
import io.colonnade.jobs.cli.HeldOptions;
import io.colonnade.jobs.cli.RollupOptions;
import io.colonnade.jobs.cli.ValidOption;
import io.colonnade.jobs.functions.TableFunction;
import io.colonnade.jobs.functions.TextFunction;
import io.colonnade.jobs.heartrate.Daily;
import io.colonnade.jobs.heartrate.PetIds;
import io.colonnade.jobs.heartrate.RateSource;
import io.colonnade.jobs.series.FoldStrategy;
import io.colonnade.jobs.series.Folding;
import io.colonnade.jobs.series.KeyFilterPushdown;
import io.colonnade.jobs.series.SeriesFunction;
import io.colonnade.storage.ColonnadeException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.SparkSessionExtensionsProvider;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;
import scala.runtime.BoxedUnit;

/**
 * Gives a session the analyses as SQL functions, and the operator that they run on. Spark finds
 * this class in the jar by itself, except in PySpark 3.5, where {@code spark.sql.extensions} must
 * name it.
 */
public final class AnalysisExtensions implements SparkSessionExtensionsProvider {
  private static final List<TableFunction> ANALYSES =
      List.of(
          new TableFunction(
              "rollup",
              "rollup(TABLE(readings), '5m', fill => 'linear')",
              List.of("every"),
              (table, arguments) ->
                  analyse(table, arguments, new RollupOptions(), RollupOptions::rollup)),
          new TableFunction(
              "daily",
              "daily(TABLE(readings), rate_zones => '60,100')",
              List.of(),
              (table, arguments) ->
                  analyse(
                      table, arguments, new HeldOptions(), held -> new Daily(held.heldRates()))),
          new TableFunction(
              "alerts",
              "alerts(TABLE(readings), high => '1.8x', sustained => '10m')",
              List.of(),
              (table, arguments) ->
                  analyse(table, arguments, new AlertOptions(), AlertOptions::alerts)));

  private static final TextFunction PET_UUID =
      new TextFunction("pet_uuid", "pet_uuid('Rex')", name -> PetIds.uuid(name.strip()));

  @Override
  public BoxedUnit apply(SparkSessionExtensions extensions) {
    extensions.injectOptimizerRule(session -> new KeyFilterPushdown());
    extensions.injectPlannerStrategy(session -> new FoldStrategy());
    ANALYSES.forEach(function -> function.addTo(extensions));
    PET_UUID.addTo(extensions);
    return BoxedUnit.UNIT;
  }

  /** Reads a call's arguments as its command's options, so that both have the same rules. */
  private static <T> Dataset<Row> analyse(
      Dataset<Row> table,
      Map<String, String> arguments,
      T options,
      Function<T, SeriesFunction> analysis) {
    ValidOption valid = new ValidOption();
    CommandLine parser =
        Converters.register(new CommandLine(options).addMixin("valid", valid))
            .setCaseInsensitiveEnumValuesAllowed(true);
    List<String> known =
        parser.getCommandSpec().options().stream()
            .map(option -> asArguments(option.longestName()))
            .toList();
    List<String> words = new ArrayList<>();
    arguments.forEach(
        (name, value) -> {
          if (!known.contains(name)) {
            throw new ColonnadeException("it has no argument " + name + ", only " + known);
          }
          words.add("--" + name.replace('_', '-') + "=" + value);
        });
    SeriesFunction function;
    try {
      parser.parseArgs(words.toArray(String[]::new));
      function = analysis.apply(options);
    } catch (ParameterException | ColonnadeException e) {
      throw new ColonnadeException(asArguments(String.valueOf(e.getMessage())), e);
    }
    return Folding.fold(RateSource.of("the table", table, valid.rates()).readings(), function);
  }

  /** Spells the options in a text as SQL does: {@code --rate-zones} is {@code rate_zones}. */
  private static String asArguments(String text) {
    return Pattern.compile("--([a-z-]+)")
        .matcher(text)
        .replaceAll(option -> option.group(1).replace('-', '_'));
  }
}
