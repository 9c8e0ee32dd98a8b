package io.rebound.core;

import io.rebound.core.capacity.Capacities;
import io.rebound.core.capacity.Entitlement;
import io.rebound.core.spec.QueueSpec;
import io.rebound.core.spec.SchedulerSpec;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A queue that divides its part of each partition among children and decides whose turn it is. */
public final class ParentQueue extends Queue {
  // Bands of the order among children. A priority, being an int, stays inside its band.
  private static final long BAND = 1L << 33;
  private static final long AT_GUARANTEE = BAND;
  private static final long NO_GUARANTEE = 2 * BAND;

  List<Queue> children = List.of();

  ParentQueue(QueueSpec spec, @Nullable ParentQueue parent) {
    super(spec, parent);
  }

  @Override
  public List<Queue> children() {
    return children;
  }

  /** Passes this queue's entitlement in the partition on to all below it. */
  void divide(Partition partition, SchedulerSpec scheduler) {
    List<Entitlement> parts =
        Capacities.divide(
            scheduler,
            spec,
            account(partition).entitlement(),
            partition.label(),
            partition.isShared(),
            partition.total());
    for (int i = 0; i < children.size(); i++) {
      Queue child = children.get(i);
      child.account(partition).entitle(parts.get(i), i, scheduler);
      if (child instanceof ParentQueue parent) {
        parent.divide(partition, scheduler);
      }
    }
  }

  /** Children are served by band, and within a band by {@link #pressure}, lowest first. */
  long band(QueueAccount child, double pressure) {
    boolean byPriority = ((QueueSpec.Parent) spec.kind()).ordersByPriority();
    long priority = byPriority ? child.queue().spec.priority() : 0;
    if (!child.hasGuarantee()) {
      return NO_GUARANTEE - priority;
    }
    return (byPriority && pressure >= 1 ? AT_GUARANTEE : 0) - priority;
  }

  /** A child's utilization or, where it has no guarantee, its use. */
  static double pressure(QueueAccount child) {
    return child.hasGuarantee()
        ? child.utilizationAt(child.used())
        : child.partition().weighMb(child.used());
  }
}
