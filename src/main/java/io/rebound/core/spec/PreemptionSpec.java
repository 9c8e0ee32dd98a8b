package io.rebound.core.spec;

/**
 * Whether lent capacity is taken back, and how fast. Fractions are 0 to 1, as in stock's keys.
 *
 * @param totalPerRound the most of a partition that one round marks
 * @param ignoredOverCapacity how far above its guarantee a queue may be before preemption starts
 * @param naturalTerminationFactor the part of a queue's excess that one round marks
 */
public record PreemptionSpec(
    boolean enabled,
    boolean observeOnly,
    long intervalMs,
    long waitBeforeKillMs,
    double totalPerRound,
    double ignoredOverCapacity,
    double naturalTerminationFactor,
    Balancing balancing,
    IntraQueue intraQueue) {

  public static final PreemptionSpec OFF =
      new PreemptionSpec(
          false,
          false,
          3_000,
          15_000,
          0.1,
          0.1,
          0.2,
          new Balancing(false, 300_000),
          new IntraQueue(false, 0.5, 0.2));

  /** Evening out queues that all have their guarantee. */
  public record Balancing(boolean enabled, long waitBeforeKillMs) {}

  /**
   * Preemption between the users and priorities of one leaf.
   *
   * @param minimumThreshold the utilization from which it acts
   * @param maxAllowableLimit the most of the guarantee that one round marks
   */
  public record IntraQueue(boolean enabled, double minimumThreshold, double maxAllowableLimit) {}
}
