package io.rebound.core.capacity;

import io.rebound.core.amount.Amount;
import io.rebound.core.amount.Fractions;

/**
 * What a queue gets of one partition at its present size.
 *
 * @param absoluteCapacity the guarantee as a fraction of the partition, before rounding; defined
 *     for percentages and weights even while the partition is empty
 * @param absoluteMaximum the same for the maximum
 */
public record Entitlement(
    Amount guarantee, Amount maximum, Fractions absoluteCapacity, Fractions absoluteMaximum) {

  public static final Entitlement NOTHING =
      new Entitlement(Amount.ZERO, Amount.ZERO, Fractions.NONE, Fractions.NONE);

  /** Root's entitlement: the whole partition. */
  public static Entitlement whole(Amount total) {
    return new Entitlement(total, total, Fractions.ALL, Fractions.ALL);
  }
}
