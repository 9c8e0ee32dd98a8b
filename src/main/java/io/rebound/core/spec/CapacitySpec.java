package io.rebound.core.spec;

import java.util.List;

/**
 * A queue's {@code capacity} and {@code maximum-capacity} in one partition, as written. Each list
 * has one portion per resource type, or a single one that holds for them all.
 */
public record CapacitySpec(List<Portion> guarantee, List<Portion> maximum) {

  /** No guarantee, and the parent's maximum. */
  public static final CapacitySpec UNSET = percent(0, 100);

  /** How much of one resource. */
  public record Portion(Unit unit, double value) {}

  /** What a portion's value measures. */
  public enum Unit {
    PERCENT,
    WEIGHT,
    ABSOLUTE
  }

  public boolean isAbsolute() {
    return guarantee.stream().anyMatch(portion -> portion.unit() == Unit.ABSOLUTE);
  }

  public static CapacitySpec percent(double guarantee, double maximum) {
    return new CapacitySpec(
        List.of(new Portion(Unit.PERCENT, guarantee)), List.of(new Portion(Unit.PERCENT, maximum)));
  }
}
