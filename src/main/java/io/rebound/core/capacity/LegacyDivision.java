package io.rebound.core.capacity;

import static io.rebound.core.capacity.Capacities.portion;
import static io.rebound.core.capacity.Capacities.roundDown;

import io.rebound.core.amount.Amount;
import io.rebound.core.amount.Calculator;
import io.rebound.core.amount.Fractions;
import io.rebound.core.spec.CapacitySpec;
import io.rebound.core.spec.CapacitySpec.Portion;
import io.rebound.core.spec.CapacitySpec.Unit;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/** Legacy queue mode: each child has one unit for all its resources, and takes from the whole. */
final class LegacyDivision {
  private final List<CapacitySpec> children;
  private final Entitlement parent;
  private final double reach;
  private final Amount total;
  private final int types;
  private final double weights;
  private final double[] absoluteScale;

  /** {@code reach} is the part of the parent's maximum that a percentage maximum refers to. */
  LegacyDivision(
      Calculator calculator,
      List<CapacitySpec> children,
      Entitlement parent,
      double reach,
      Amount total,
      int types) {
    this.children = children;
    this.parent = parent;
    this.reach = reach;
    this.total = total;
    this.types = types;
    this.weights = Capacities.sum(children, Unit.WEIGHT, 0);
    this.absoluteScale = absoluteScale(calculator);
  }

  List<Entitlement> divide() {
    return children.stream().map(this::entitlement).toList();
  }

  private Entitlement entitlement(CapacitySpec child) {
    Portion guarantee = child.guarantee().get(0);
    Fractions capacity =
        switch (guarantee.unit()) {
          case PERCENT -> times(parent.absoluteCapacity(), guarantee.value() / 100);
          case WEIGHT ->
              times(parent.absoluteCapacity(), weights > 0 ? guarantee.value() / weights : 0);
          case ABSOLUTE -> fractionsOf(type -> scaled(child, type));
        };
    Amount guaranteed =
        guarantee.unit() == Unit.ABSOLUTE
            ? Amount.generate(types, type -> roundDown(scaled(child, type)))
            : partOfTotal(capacity);

    Portion maximum = child.maximum().get(0);
    if (maximum.unit() == Unit.ABSOLUTE) {
      Amount most =
          Amount.generate(types, type -> roundDown(portion(child.maximum(), type).value()))
              .min(parent.maximum());
      return new Entitlement(guaranteed, most, capacity, fractionsOf(most::get));
    }
    Fractions most = times(parent.absoluteMaximum(), reach * maximum.value() / 100);
    return new Entitlement(guaranteed, partOfTotal(most), capacity, most);
  }

  private double scaled(CapacitySpec child, int type) {
    return portion(child.guarantee(), type).value() * absoluteScale[type];
  }

  /**
   * Children that want more than the parent has are fitted to it in every resource, also in one of
   * which they want less.
   */
  private double[] absoluteScale(Calculator calculator) {
    double[] wanted = new double[types];
    Arrays.setAll(wanted, type -> Capacities.sum(children, Unit.ABSOLUTE, type));
    int counted = calculator.counted(types);
    boolean tooMuch =
        total.isZero()
            || Arrays.compare(
                    sharesLargestFirst(counted, type -> wanted[type]),
                    sharesLargestFirst(counted, parent.guarantee()::get))
                > 0;
    double[] scale = new double[types];
    Arrays.setAll(
        scale,
        type -> tooMuch && wanted[type] > 0 ? parent.guarantee().get(type) / wanted[type] : 1);
    return scale;
  }

  private double[] sharesLargestFirst(int counted, IntToDoubleFunction amount) {
    return IntStream.range(0, counted)
        .filter(type -> total.get(type) > 0)
        .mapToDouble(type -> -amount.applyAsDouble(type) / total.get(type))
        .sorted()
        .map(Math::abs)
        .toArray();
  }

  private Fractions times(Fractions fractions, double factor) {
    for (int type = 1; type < types; type++) {
      if (fractions.get(type) != fractions.get(0)) {
        return Fractions.generate(types, each -> fractions.get(each) * factor);
      }
    }
    return Fractions.uniform(fractions.get(0) * factor);
  }

  private Fractions fractionsOf(IntToDoubleFunction amount) {
    return Fractions.generate(
        types,
        type ->
            total.get(type) > 0 ? Math.min(1, amount.applyAsDouble(type) / total.get(type)) : 0);
  }

  private Amount partOfTotal(Fractions fractions) {
    return Amount.generate(types, type -> roundDown(total.get(type) * fractions.get(type)));
  }
}
