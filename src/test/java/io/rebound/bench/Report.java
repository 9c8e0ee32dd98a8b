package io.rebound.bench;

import java.io.PrintStream;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.ToDoubleFunction;

/** The table of results, with each contender's ratio to stock in the same run. */
final class Report {
  private static final String ROW = "%-10s %-8s %-26s %-20s %9s %9s %9s %7s %7s %6s %9s%n";
  private static final String LEGEND =
      """

      CPU us     the heartbeat thread's CPU time per placed container (/c) or per heartbeat (/h):
                 the median, and the range over the parts of the run. async counts its other threads.
      vs stock   stock's median over this one, and the range from the worst pairing to the best
      beat p99   the 99th percentile of a heartbeat's time, in microseconds
      alloc      the time of allocate while 16 threads call it during heartbeats, in microseconds
      other      the CPU time of the scheduler's own threads, such as the preemption monitor,
                 as a percentage of one processor
      heap MB    retained by the ResourceManager and the mock nodes and masters
      """;

  private record Entry(String shape, Contender contender) {}

  private record Spread(double median, double least, double most) {
    static Spread of(List<Double> values) {
      List<Double> sorted = values.stream().sorted().toList();
      int last = sorted.size() - 1;
      double median = (sorted.get(last / 2) + sorted.get((last + 1) / 2)) / 2;
      return new Spread(median, sorted.get(0), sorted.get(last));
    }

    Spread over(Spread other) {
      return new Spread(median / other.median, least / other.most, most / other.least);
    }

    String format(String unit) {
      return String.format(Locale.ROOT, "%.2f%s (%.2f-%.2f)", median, unit, least, most);
    }
  }

  private final Map<Entry, List<Result>> results = new LinkedHashMap<>();

  void add(Shape shape, Contender contender, Result result) {
    results
        .computeIfAbsent(new Entry(shape.name(), contender), entry -> new ArrayList<>())
        .add(result);
  }

  void print(PrintStream out) {
    out.printf(
        ROW,
        "shape",
        "",
        "CPU us",
        "vs stock",
        "beat p99",
        "alloc",
        "alloc p99",
        "other",
        "heap MB",
        "in use",
        "preempted");
    results.keySet().forEach(entry -> printRow(out, entry));
    for (Contender contender : Contender.values()) {
      compare(out, contender, "quiet", "quiet-50");
      compare(out, contender, "huge", "large");
    }
    out.print(LEGEND);
  }

  private void printRow(PrintStream out, Entry entry) {
    Entry stock = new Entry(entry.shape(), Contender.STOCK);
    boolean comparable = results.containsKey(stock) && !entry.equals(stock);
    out.printf(
        ROW,
        entry.shape(),
        entry.contender(),
        micros(entry).format(Shape.named(entry.shape()).places() ? "/c" : "/h"),
        comparable ? micros(stock).over(micros(entry)).format("x") : "-",
        median(entry, "%.0f", Result::heartbeatP99Micros),
        median(entry, "%.0f", Result::allocateMeanMicros),
        median(entry, "%.0f", Result::allocateP99Micros),
        median(entry, "%.1f%%", Result::otherThreadsPercent),
        median(entry, "%.0f", Result::heapMb),
        median(entry, "%.0f%%", result -> 100 * result.use()),
        median(entry, "%.0f", result -> (double) result.preempted()));
  }

  private void compare(PrintStream out, Contender contender, String shape, String baseShape) {
    Entry entry = new Entry(shape, contender);
    Entry base = new Entry(baseShape, contender);
    if (results.containsKey(entry) && results.containsKey(base)) {
      String ratio = micros(entry).over(micros(base)).format("x");
      out.printf("%s: %s costs %s as much as %s%n", contender, shape, ratio, baseShape);
    }
  }

  private Spread micros(Entry entry) {
    return Spread.of(
        results.get(entry).stream().flatMap(result -> result.micros().stream()).toList());
  }

  private String median(Entry entry, String format, ToDoubleFunction<Result> figure) {
    List<Double> values = results.get(entry).stream().map(figure::applyAsDouble).toList();
    return String.format(Locale.ROOT, format, Spread.of(values).median());
  }
}
