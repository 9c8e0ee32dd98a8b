package io.rebound.core.machine;

import io.rebound.core.spec.NodeSpec.Rating;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.DoublePredicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a node's attributes say. They come from outside the file, so none is ever an error.
 *
 * @param misrated whether it has a rating that cannot be used
 * @param warnings one sentence for each value that could not be used
 */
public record Attributes(
    @Nullable Integer physicalCores,
    @Nullable Integer cpuLimitPercent,
    Rating rating,
    boolean misrated,
    List<String> warnings) {

  public static final Attributes NONE = new Attributes(null, null, Rating.NONE, false, List.of());

  public static final String PHYSICAL_CORES = "rebound-physical-cores";
  public static final String CPU_LIMIT = "rebound-cpu-limit-percent";
  public static final String RATING = "rebound-rating";
  public static final String CPU_FACTOR = "rebound-cpu-factor";
  public static final String WALL_FACTOR = "rebound-wall-factor";

  /** Reads attributes, given by their names without a prefix, against the reference rating. */
  public static Attributes parse(Map<String, String> values, @Nullable Double reference) {
    Parser parser = new Parser(values, new ArrayList<>());
    Integer cores = parser.count(PHYSICAL_CORES, Short.MAX_VALUE, "processors are used instead");
    Integer limit = parser.count(CPU_LIMIT, 100, "the cluster's setting is used instead");
    Rating rating =
        new Rating(parser.rating(reference), parser.factor(CPU_FACTOR), parser.factor(WALL_FACTOR));
    boolean misrated = rating.rating() == null && !values.getOrDefault(RATING, "").isBlank();
    return new Attributes(cores, limit, rating, misrated, List.copyOf(parser.warnings));
  }

  private record Parser(Map<String, String> values, List<String> warnings) {
    private static final Pattern DECIMAL = Pattern.compile("[0-9]{1,18}(\\.[0-9]{0,18})?");
    private static final int MOST_QUOTED = 40;

    @Nullable Integer count(String name, int most, String instead) {
      Double count =
          read(
              name,
              number -> number >= 1 && number <= most && number == Math.rint(number),
              null,
              "a whole number from 1 to " + most + ", so " + instead);
      return count == null ? null : count.intValue();
    }

    @Nullable Double rating(@Nullable Double reference) {
      return read(
          RATING,
          number -> reference == null ? number > 0 : Rating.isPlausible(number / reference),
          null,
          "a number above 0 and within "
              + Rating.WIDEST_RATIO
              + " times the reference, so it counts as speed 1");
    }

    @Nullable Double factor(String name) {
      return read(
          name,
          Rating::isPlausible,
          1.0,
          "a number from 1/%1$s to %1$s, so it counts as 1".formatted(Rating.WIDEST_RATIO));
    }

    private @Nullable Double read(
        String name, DoublePredicate usable, @Nullable Double instead, String expected) {
      String text = values.getOrDefault(name, "").strip();
      if (text.isEmpty()) {
        return null;
      }
      if (DECIMAL.matcher(text).matches() && usable.test(Double.parseDouble(text))) {
        return Double.valueOf(text);
      }
      String quoted = text.substring(0, Math.min(text.length(), MOST_QUOTED));
      warnings.add("The attribute " + name + " = \"" + quoted + "\" is not " + expected + ".");
      return instead;
    }
  }
}
