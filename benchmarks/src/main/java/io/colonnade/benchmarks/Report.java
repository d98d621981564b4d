package io.colonnade.benchmarks;

import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;

/** Prints results as Markdown tables on standard output, a row at a time. */
final class Report {
  private static boolean hasColumns;

  private Report() {}

  static void heading(String title) {
    System.out.println("\n### " + title + "\n");
    hasColumns = false;
  }

  /** Starts a table that is not a comparison. Its first column has names, and the rest figures. */
  static void columns(List<String> titles) {
    print(titles.toArray(String[]::new));
    System.out.println("| --- |" + " ---: |".repeat(titles.size() - 1));
    hasColumns = true;
  }

  /** The ratio is the peer's time over ours. */
  static void ratio(String name, Timing ours, String peer, Timing theirs, double target) {
    double ratio = theirs.seconds() / ours.seconds();
    row(
        name,
        ours.toString(),
        peer,
        theirs.toString(),
        multiple(ratio),
        target(target),
        ratio >= target ? "yes" : "no");
  }

  /** A figure that has a limit instead of a peer. */
  static void limit(String name, double value, int limit, String unit) {
    String shown = String.format(Locale.ROOT, "%.3f %s", value, unit);
    row(name, shown, "", "", "", "under " + limit + " " + unit, value < limit ? "yes" : "no");
  }

  static String multiple(double ratio) {
    return String.format(Locale.ROOT, "%.2f×", ratio);
  }

  static String target(double ratio) {
    return BigDecimal.valueOf(ratio).stripTrailingZeros().toPlainString() + "×";
  }

  static String number(long value) {
    return String.format(Locale.ROOT, "%,d", value);
  }

  static void alone(String name, Timing ours) {
    row(name, ours.toString(), "", "", "", "", "");
  }

  static void row(String... cells) {
    if (!hasColumns) {
      print("Benchmark", "Colonnade", "Peer", "Peer's time", "Speed ratio", "Target", "Met");
      print("---", "---:", "---", "---:", "---:", "---:", "---");
      hasColumns = true;
    }
    print(cells);
  }

  private static void print(String... cells) {
    System.out.println("| " + String.join(" | ", cells) + " |");
  }
}
