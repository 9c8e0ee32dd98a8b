package io.rebound.core;

import io.rebound.core.amount.Amount;
import io.rebound.core.spec.QueueSpec;

/**
 * How a leaf is divided among its users: the minimum and the share, which only order them, and the
 * cap, which binds. Minimums, shares and loads are per unit of weight, in {@link
 * Partition#weighMb}.
 */
public final class UserLimits {
  /** Keeps a whole number from being rounded up, or a tie lost, to a floating-point error. */
  private static final double ROUNDING = 1e-6;

  private UserLimits() {}

  /**
   * What {@code minimum-user-limit-percent} promises each user while the leaf holds {@code use}.
   */
  public static double minimumMb(QueueAccount leaf, Amount use) {
    return dividedMb(leaf, use) * rules(leaf).minimumUserLimitPercent() / 100;
  }

  /** Each user's share while users whose weights add up to {@code askingWeight} are asking. */
  public static double shareMb(QueueAccount leaf, Amount use, double askingWeight) {
    double whole = dividedMb(leaf, use);
    return Math.max(minimumMb(leaf, use), askingWeight > 0 ? whole / askingWeight : whole);
  }

  /** The least minimum or share that a user who holds {@code use} is within. */
  public static double loadMb(UserAccount user, Amount use) {
    if (use.isZero()) {
      return 0;
    }
    double withNext = user.partition().weighMb(use.plus(user.queue().minimumAllocation()));
    return user.user().weight > 0 ? withNext / user.user().weight - ROUNDING : Double.MAX_VALUE;
  }

  /**
   * Whether a user who holds {@code use} is served. One who holds only ApplicationMasters may pass
   * the cap by a container that is not one, so that a tiny queue cannot hang its only job.
   */
  public static boolean capAllows(Limit cap, Amount use, int taskCount, boolean master) {
    return !cap.isReached(use) || (taskCount == 0 && !master);
  }

  static Limit cap(QueueAccount leaf, double weight) {
    double factor = rules(leaf).userLimitFactor();
    Partition partition = leaf.partition();
    Amount total = partition.total();
    if (factor < 0 || !leaf.hasGuarantee() || total.memoryMb() == 0) {
      return Limit.NONE;
    }
    Amount unit = leaf.minimumAllocation();
    double capMb =
        factor
            * weight
            * Math.max(partition.weighMb(leaf.entitlement().guarantee()), partition.weighMb(unit));
    int counted = partition.calculator.counted(leaf.types());
    return Limit.of(
        leaf.types(),
        type ->
            type < counted && total.get(type) > 0
                ? roundUp(capMb * total.get(type) / total.memoryMb(), unit.get(type))
                : Limit.UNBOUNDED);
  }

  /**
   * The next multiple of {@code unit}, as containers come in multiples of the minimum allocation.
   */
  static long roundUp(double value, long unit) {
    long step = Math.max(1, unit);
    return (long) Math.min(Math.ceil(value / step - ROUNDING) * step, (double) Limit.UNBOUNDED);
  }

  /** What there is to divide: the guarantee, or more once the leaf has grown past it. */
  private static double dividedMb(QueueAccount leaf, Amount use) {
    Partition partition = leaf.partition();
    return Math.max(
        partition.weighMb(leaf.entitlement().guarantee()),
        partition.weighMb(use.plus(leaf.minimumAllocation())));
  }

  private static QueueSpec.Leaf rules(QueueAccount leaf) {
    return ((LeafQueue) leaf.queue()).rules();
  }
}
