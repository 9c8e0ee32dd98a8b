package io.rebound.core.machine;

import org.jspecify.annotations.Nullable;

/**
 * Who keeps a machine busy. Null is a figure that it has not reported lately.
 *
 * @param yarn the processors kept busy by containers
 * @param other the processors kept busy by anything else
 * @param percent both, as a part of all its processors
 */
public record Load(@Nullable Double yarn, @Nullable Double other, @Nullable Double percent) {
  public static final Load UNKNOWN = new Load(null, null, null);

  /** The two readings are sampled apart, so the part may come out larger than the whole. */
  static Load of(@Nullable Double whole, @Nullable Double yarn, int processors) {
    if (whole == null) {
      return new Load(yarn, null, null);
    }
    if (yarn == null) {
      return new Load(null, null, 100 * whole / processors);
    }
    double other = Math.max(0, whole - yarn);
    return new Load(yarn, other, 100 * (yarn + other) / processors);
  }
}
