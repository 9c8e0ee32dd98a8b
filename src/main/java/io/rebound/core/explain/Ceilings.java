package io.rebound.core.explain;

import io.rebound.core.Partition;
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
import java.util.function.Function;

/**
 * The maximums above a leaf once some have been set to 100%. A maximum is a part of the parent's,
 * so those below a lifted one grow with it, and one that merely repeats its parent's is none at
 * all.
 */
final class Ceilings {
  private record Ceiling(QueueAccount queue, Amount growth) {}

  private final List<Ceiling> ceilings = new ArrayList<>();
  private boolean barred;

  Ceilings(QueueAccount leaf, Set<Queue> lifted, SchedulerSpec spec) {
    Deque<QueueAccount> path = new ArrayDeque<>();
    for (QueueAccount account = leaf; account != null; account = account.parent()) {
      path.push(account);
    }
    QueueAccount parent = path.pop();
    Entitlement above = parent.entitlement();
    for (QueueAccount account : path) {
      barred |= isBarred(account) && !lifted.contains(account.queue());
      Entitlement now = account.entitlement();
      Entitlement then =
          lifted.contains(account.queue())
              ? new Entitlement(
                  now.guarantee(), above.maximum(), now.absoluteCapacity(), above.absoluteMaximum())
              : under(above, parent, account, spec);
      if (!then.maximum().equals(above.maximum())) {
        ceilings.add(new Ceiling(account, then.maximum().less(now.maximum())));
      }
      parent = account;
      above = then;
    }
  }

  /**
   * Whether the queue's maximum is nought for want of keys for an exclusive label. While the
   * partition has no nodes, no amount shows that.
   */
  static boolean isBarred(QueueAccount account) {
    Partition partition = account.partition();
    return account.parent() != null
        && !partition.isDefault()
        && !partition.isShared()
        && !account.queue().spec().capacities().containsKey(partition.label());
  }

  /**
   * Whether the leaf may take {@code more} once each queue has given up what is {@code returned}.
   */
  boolean allow(Amount more, Function<QueueAccount, Amount> returned) {
    for (Ceiling each : ceilings) {
      Amount kept = each.queue.used().less(returned.apply(each.queue));
      if (!each.queue.maximum().allows(more, kept.minus(each.growth))) {
        return false;
      }
    }
    return !barred;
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
