package io.colonnade.benchmarks;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Large and awkward tables in a small heap. The cases of one heap share a child JVM. */
public final class ScaleSuite {
  @SuppressWarnings("ImmutableEnumChecker") // The functions have no state.
  private enum Case {
    TENFOLD("ten times the rows", "2g", ScaleRun::tenfold),
    ONE_PARTITION("one partition", "2g", ScaleRun::onePartition),
    ONE_ROW_PARTITIONS("one-row partitions", "2g", ScaleRun::oneRowPartitions),
    SMALL_FILES("5,000 small files", "2g", ScaleRun::smallFiles),
    FLOOD("shuffled input of ten times the heap", "256m", ScaleRun::flood),
    LARGE_FILES("planning 5,000 large files", "256m", ScaleRun::largeFiles);

    private final String title;
    private final String heap;
    private final Consumer<ScaleRun> body;

    Case(String title, String heap, Consumer<ScaleRun> body) {
      this.title = title;
      this.heap = heap;
      this.body = body;
    }
  }

  private ScaleSuite() {}

  static void run(Bench bench) {
    Arrays.stream(Case.values())
        .filter(each -> bench.wants(each.title))
        .collect(Collectors.groupingBy(each -> each.heap, LinkedHashMap::new, Collectors.toList()))
        .forEach(
            (heap, cases) ->
                inChild(heap, cases, bench.scratch("scale"), bench.inputs().rows(Simulated.WIDE)));
  }

  /** The child's entry point. Takes a new folder, the rows of the wide table, and cases. */
  public static void main(String[] arguments) {
    try (ScaleRun run = new ScaleRun(Path.of(arguments[0]), Long.parseLong(arguments[1]))) {
      for (String name : Arrays.copyOfRange(arguments, 2, arguments.length)) {
        Case each = Case.valueOf(name);
        System.out.printf("%n#### %s (-Xmx%s)%n%n", each.title, each.heap);
        each.body.accept(run);
      }
    }
  }

  private static void inChild(String heap, List<Case> cases, Path folder, long rows) {
    List<String> arguments = new ArrayList<>(List.of(folder.toString(), "" + rows));
    cases.forEach(each -> arguments.add(each.name()));
    ChildJvm.run(heap, ScaleSuite.class, arguments);
  }
}
