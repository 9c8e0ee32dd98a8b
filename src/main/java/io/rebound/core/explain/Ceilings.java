package io.rebound.core.explain;

import io.rebound.core.Limit;
import io.rebound.core.Queue;
import io.rebound.core.QueueAccount;
import io.rebound.core.amount.Amount;
import io.rebound.core.capacity.Capacities;
import io.rebound.core.capacity.Entitlement;
import io.rebound.core.spec.SchedulerSpec;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;

/**
 * The maximums above a leaf once some have been set to 100%. A maximum is a part of the parent's,
 * so those below a lifted one grow with it, and one that merely repeats its parent's is none at
 * all.
 */
final class Ceilings {
  private record Ceiling(Limit limit, Amount used, Amount growth) {}

  private final List<Ceiling> ceilings = new ArrayList<>();

  Ceilings(QueueAccount leaf, Set<Queue> lifted, SchedulerSpec spec) {
    Deque<QueueAccount> path = new ArrayDeque<>();
    for (QueueAccount account = leaf; account != null; account = account.parent()) {
      path.push(account);
    }
    QueueAccount parent = path.pop();
    Entitlement above = parent.entitlement();
    for (QueueAccount account : path) {
      Entitlement now = account.entitlement();
      Entitlement then =
          lifted.contains(account.queue())
              ? new Entitlement(
                  now.guarantee(), above.maximum(), now.absoluteCapacity(), above.absoluteMaximum())
              : under(above, parent, account, spec);
      if (!then.maximum().equals(above.maximum())) {
        ceilings.add(
            new Ceiling(account.maximum(), account.used(), then.maximum().less(now.maximum())));
      }
      parent = account;
      above = then;
    }
  }

  /** Whether the leaf may take {@code more} once it has given up {@code returned}. */
  boolean allow(Amount more, Amount returned) {
    for (Ceiling each : ceilings) {
      if (!each.limit.allows(more, each.used.less(returned).minus(each.growth))) {
        return false;
      }
    }
    return true;
  }

  private static Entitlement under(
      Entitlement above, QueueAccount parent, QueueAccount child, SchedulerSpec spec) {
    if (above.equals(parent.entitlement())) {
      return child.entitlement();
    }
    return Capacities.divide(
            spec,
            parent.queue().spec(),
            above,
            child.partition().label(),
            child.partition().isShared(),
            child.partition().total())
        .get(parent.queue().children().indexOf(child.queue()));
  }
}
