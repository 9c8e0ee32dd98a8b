package io.rebound.core.spec;

import io.rebound.core.amount.Amount;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.DoubleFunction;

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
    PERCENT("%"),
    WEIGHT("w"),
    ABSOLUTE("");

    private final String suffix;

    Unit(String suffix) {
      this.suffix = suffix;
    }
  }

  /** The portions as a key's value: {@code 25}, {@code 2w} or {@code [memory=4096,vcores=50%]}. */
  public static String write(
      List<Portion> portions, List<String> resourceNames, DoubleFunction<String> number) {
    Portion first = portions.get(0);
    if (portions.size() == 1) {
      return number.apply(first.value()) + (first.unit() == Unit.WEIGHT ? Unit.WEIGHT.suffix : "");
    }
    StringJoiner vector = new StringJoiner(",", "[", "]");
    for (int type = 0; type < Math.min(portions.size(), resourceNames.size()); type++) {
      Portion portion = portions.get(type);
      String name = type == Amount.MEMORY ? "memory" : resourceNames.get(type);
      vector.add(name + "=" + number.apply(portion.value()) + portion.unit().suffix);
    }
    return vector.toString();
  }

  public boolean isAbsolute() {
    return guarantee.stream().anyMatch(portion -> portion.unit() == Unit.ABSOLUTE);
  }

  /** The guarantee's weight, or -1 if it is written in another way. */
  public float weight() {
    Portion memory = guarantee.get(0);
    return memory.unit() == Unit.WEIGHT ? (float) memory.value() : -1;
  }

  /** What the guarantee gives as amounts, and nothing of the other resources. */
  public Amount absoluteGuarantee() {
    return absolute(guarantee);
  }

  public Amount absoluteMaximum() {
    return absolute(maximum);
  }

  private static Amount absolute(List<Portion> portions) {
    return Amount.generate(
        portions.size(),
        type ->
            type < portions.size() && portions.get(type).unit() == Unit.ABSOLUTE
                ? (long) portions.get(type).value()
                : 0);
  }

  public static CapacitySpec percent(double guarantee, double maximum) {
    return new CapacitySpec(
        List.of(new Portion(Unit.PERCENT, guarantee)), List.of(new Portion(Unit.PERCENT, maximum)));
  }
}
