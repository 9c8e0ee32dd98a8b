package io.rebound.core.machine;

import io.rebound.core.spec.NodeSpec.Rating;
import io.rebound.core.spec.NodeSpec.Speeds;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * How fast a node is, and what its time is multiplied by.
 *
 * @param relative its rating / the reference, or 1 if either is missing
 */
public record Speed(@Nullable Double rating, double relative, double cpuFactor, double wallFactor) {
  public static final Speed UNRATED = new Speed(null, 1, 1, 1);

  /** The most particular source counts: the host's keys, then its attributes, then its label's. */
  public static Speed of(Speeds speeds, String host, Attributes attributes, String label) {
    List<Rating> sources =
        List.of(
            ofHost(speeds, host),
            attributes.rating(),
            attributes.misrated()
                ? Rating.NONE
                : speeds.byLabel().getOrDefault(label, Rating.NONE));
    Double rating = null;
    for (Rating source : sources) {
      rating = rating == null ? source.rating() : rating;
    }
    Double reference = speeds.reference();
    double relative = rating == null || reference == null ? 1 : rating / reference;
    return speeds.scaled()
        ? new Speed(
            rating,
            relative,
            factor(sources, Rating::cpuFactor, relative),
            factor(sources, Rating::wallFactor, relative))
        : new Speed(rating, relative, 1, 1);
  }

  /** How a key may name a host: in full, which wins, or without its domain. */
  public static List<String> namesOf(String host) {
    String full = host.toLowerCase(Locale.ROOT);
    int dot = full.indexOf('.');
    return dot == -1 ? List.of(full) : List.of(full, full.substring(0, dot));
  }

  private static Rating ofHost(Speeds speeds, String host) {
    for (String name : namesOf(host)) {
      Rating rating = speeds.byHost().get(name);
      if (rating != null) {
        return rating;
      }
    }
    return Rating.NONE;
  }

  /** A rating hides the factors of the sources that are less particular than its own. */
  private static double factor(
      List<Rating> sources, Function<Rating, @Nullable Double> kind, double relative) {
    for (Rating source : sources) {
      Double factor = kind.apply(source);
      if (factor != null) {
        return factor;
      }
      if (source.rating() != null) {
        break;
      }
    }
    return relative;
  }
}
