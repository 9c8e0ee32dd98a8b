package io.rebound.bench;

import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The median of some measurements, and their range. */
record Spread(double median, double least, double most) {
  static Spread of(Stream<Double> values) {
    List<Double> sorted = values.sorted().toList();
    int last = sorted.size() - 1;
    double median = (sorted.get(last / 2) + sorted.get((last + 1) / 2)) / 2;
    return new Spread(median, sorted.get(0), sorted.get(last));
  }

  /** The ratio of the medians, ranging from the worst pairing to the best. */
  Spread over(Spread other) {
    return new Spread(median / other.median, least / other.most, most / other.least);
  }

  String format(String unit) {
    String number = median < 10 ? "%.2f" : median < 100 ? "%.1f" : "%.0f";
    return String.format(
        Locale.ROOT, number + "%s (" + number + "-" + number + ")", median, unit, least, most);
  }
}
