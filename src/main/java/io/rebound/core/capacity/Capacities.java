package io.rebound.core.capacity;

import io.rebound.core.amount.Amount;
import io.rebound.core.amount.Fractions;
import io.rebound.core.spec.CapacitySpec;
import io.rebound.core.spec.QueueSpec;
import io.rebound.core.spec.SchedulerSpec;
import java.util.List;

/** Divides a parent's part of a partition among its children. */
public final class Capacities {
  private Capacities() {}

  /**
   * The entitlements of {@code parent}'s children, in their order, in the partition {@code label}
   * whose size is {@code total}.
   */
  public static List<Entitlement> divide(
      SchedulerSpec scheduler, QueueSpec parent, Entitlement ofParent, String label, Amount total) {
    return parent.children().stream()
        .map(child -> percentOf(child.capacity(label), ofParent, total))
        .toList();
  }

  private static Entitlement percentOf(CapacitySpec spec, Entitlement parent, Amount total) {
    double capacity = parent.absoluteCapacity().get(0) * spec.guarantee().get(0).value() / 100;
    double maximum = parent.absoluteMaximum().get(0) * spec.maximum().get(0).value() / 100;
    return new Entitlement(
        part(total, capacity),
        part(total, maximum),
        Fractions.uniform(capacity),
        Fractions.uniform(maximum));
  }

  private static Amount part(Amount total, double fraction) {
    return Amount.generate(total.types(), type -> (long) (total.get(type) * fraction + 1e-6));
  }
}
