package io.rebound.core.capacity;

import io.rebound.core.amount.Amount;
import io.rebound.core.spec.CapacitySpec;
import io.rebound.core.spec.CapacitySpec.Portion;
import io.rebound.core.spec.CapacitySpec.Unit;
import io.rebound.core.spec.QueueSpec;
import io.rebound.core.spec.SchedulerSpec;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Divides a parent's part of a partition among its children, by stock's formulas and rounding.
 *
 * <p>Stock's single-precision error is left out: 70% of 102,400 MB is 71,680 here and 71,679 there.
 */
public final class Capacities {
  private static final Portion NONE = new Portion(Unit.ABSOLUTE, 0);
  private static final double ROUNDING_SLACK = 1e-6;

  private Capacities() {}

  /**
   * The entitlements of {@code parent}'s children, in their order, in the partition {@code label}
   * whose size is {@code total}. Unless it is {@code shared}, a child with no keys for the label
   * gets none of it and cannot borrow there either, as in stock.
   */
  public static List<Entitlement> divide(
      SchedulerSpec scheduler,
      QueueSpec parent,
      Entitlement ofParent,
      String label,
      boolean shared,
      Amount total) {
    List<Entitlement> parts = byMode(scheduler, parent, ofParent, label, total);
    if (shared || label.isEmpty()) {
      return parts;
    }
    return IntStream.range(0, parts.size())
        .mapToObj(
            i ->
                parent.children().get(i).capacities().containsKey(label)
                    ? parts.get(i)
                    : Entitlement.NOTHING)
        .toList();
  }

  private static List<Entitlement> byMode(
      SchedulerSpec scheduler, QueueSpec parent, Entitlement ofParent, String label, Amount total) {
    List<CapacitySpec> children =
        parent.children().stream().map(child -> child.capacity(label)).toList();
    int types = Math.max(total.types(), scheduler.resourceNames().size());
    if (!scheduler.legacyQueueMode()) {
      return MixedDivision.divide(children, ofParent, total, types);
    }
    // Root always has the whole partition, and its own maximum binds each of its children instead.
    boolean root = parent.path().equals(scheduler.root().path());
    double reach = root ? portion(parent.capacity(label).maximum(), 0).value() / 100 : 1;
    return new LegacyDivision(scheduler.calculator(), children, ofParent, reach, total, types)
        .divide();
  }

  static Portion portion(List<Portion> portions, int type) {
    if (portions.size() == 1) {
      return portions.get(0);
    }
    return type < portions.size() ? portions.get(type) : NONE;
  }

  /** The sum of the guarantees that are written in {@code unit}. */
  static double sum(List<CapacitySpec> children, Unit unit, int type) {
    double sum = 0;
    for (CapacitySpec child : children) {
      Portion portion = portion(child.guarantee(), type);
      sum += portion.unit() == unit ? portion.value() : 0;
    }
    return sum;
  }

  /** Rounds down, but not a product that misses a whole number only by its last binary digits. */
  static long roundDown(double value) {
    return (long) (value + ROUNDING_SLACK);
  }
}
