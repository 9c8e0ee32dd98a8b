package io.rebound.core.capacity;

import static io.rebound.core.capacity.Capacities.portion;
import static io.rebound.core.capacity.Capacities.roundDown;

import io.rebound.core.amount.Amount;
import io.rebound.core.amount.Fractions;
import io.rebound.core.spec.CapacitySpec;
import io.rebound.core.spec.CapacitySpec.Portion;
import io.rebound.core.spec.CapacitySpec.Unit;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Legacy queue mode off: in each resource, absolute amounts come first, percentages are of what
 * those leave, and weights share the rest.
 *
 * <p>The division is made twice, in whole amounts and in unrounded fractions of the partition.
 */
final class MixedDivision {
  private static final List<Unit> ORDER = List.of(Unit.ABSOLUTE, Unit.PERCENT, Unit.WEIGHT);

  private final List<CapacitySpec> children;
  private final boolean whole;
  // By resource type, then by child.
  private final double[][] guarantees;
  private final double[][] maximums;

  private MixedDivision(List<CapacitySpec> children, int types, boolean whole) {
    this.children = children;
    this.whole = whole;
    this.guarantees = new double[types][children.size()];
    this.maximums = new double[types][children.size()];
  }

  static List<Entitlement> divide(
      List<CapacitySpec> children, Entitlement parent, Amount total, int types) {
    MixedDivision amounts = new MixedDivision(children, types, true);
    MixedDivision fractions = new MixedDivision(children, types, false);
    for (int type = 0; type < types; type++) {
      amounts.divideResource(
          type, (double) parent.guarantee().get(type), (double) parent.maximum().get(type), 1);
      fractions.divideResource(
          type,
          parent.absoluteCapacity().get(type),
          parent.absoluteMaximum().get(type),
          total.get(type) > 0 ? 1.0 / total.get(type) : 0);
    }
    return IntStream.range(0, children.size())
        .mapToObj(
            child ->
                new Entitlement(
                    Amount.generate(types, type -> (long) amounts.guarantees[type][child]),
                    Amount.generate(types, type -> (long) amounts.maximums[type][child]),
                    Fractions.generate(types, type -> fractions.guarantees[type][child]),
                    Fractions.generate(types, type -> fractions.maximums[type][child])))
        .toList();
  }

  /** {@code one} is what one MB, or one of another resource, measures in this division. */
  private void divideResource(int type, double guarantee, double maximum, double one) {
    double left = guarantee;
    for (Unit unit : ORDER) {
      double sum = Capacities.sum(children, unit, type);
      double worthOfOne =
          switch (unit) {
            case ABSOLUTE -> sum * one > left ? left / sum : one;
            case PERCENT -> left / 100;
            case WEIGHT -> sum > 0 ? left / sum : 0;
          };
      for (int child = 0; child < children.size(); child++) {
        Portion portion = portion(children.get(child).guarantee(), type);
        if (portion.unit() == unit) {
          double most = maximum(portion(children.get(child).maximum(), type), maximum, one);
          boolean hasMemory = type == Amount.MEMORY || guarantees[Amount.MEMORY][child] > 0;
          double wanted = hasMemory ? round(portion.value() * worthOfOne, unit) : 0;
          maximums[type][child] = most;
          guarantees[type][child] = Math.min(wanted, Math.min(most, left));
          left -= guarantees[type][child];
        }
      }
    }
  }

  private double maximum(Portion portion, double ofParent, double one) {
    double worthOfOne = portion.unit() == Unit.ABSOLUTE ? one : ofParent / 100;
    double own = round(portion.value() * worthOfOne, portion.unit());
    return own == 0 ? ofParent : Math.min(own, ofParent);
  }

  private double round(double value, Unit unit) {
    if (!whole) {
      return value;
    }
    return (double) roundDown(unit == Unit.WEIGHT ? value + 0.5 : value);
  }
}
