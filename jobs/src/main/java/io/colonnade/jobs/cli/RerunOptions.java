package io.colonnade.jobs.cli;

import io.colonnade.jobs.output.Rerun;
import io.colonnade.jobs.table.CatalogTable;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that let a run replace earlier output which it would otherwise protect. */
public final class RerunOptions {
  @Option(
      names = "--missing",
      paramLabel = "keep|remove",
      description = "What to do with output whose source rows are gone. Default: stop.")
  Rerun.@Nullable Missing missing;

  @Option(
      names = "--new-source",
      description = "Accept output that came from another table of the same name.")
  boolean newSource;

  /** These options as command-line arguments. */
  public List<String> arguments() {
    List<String> arguments = new ArrayList<>(newSource ? List.of("--new-source") : List.of());
    if (missing != null) {
      arguments.add("--missing=" + missing);
    }
    return arguments;
  }

  public Rerun from(CatalogTable source) {
    return new Rerun(source.id(), newSource, missing);
  }
}
