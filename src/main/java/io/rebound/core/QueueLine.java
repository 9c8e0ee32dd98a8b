package io.rebound.core;

import io.rebound.core.amount.Amount;
import org.jspecify.annotations.Nullable;

/** A queue's place among its siblings. It has one while an ask below it fits under its maximum. */
final class QueueLine extends Line.Group {
  /** Weights are summed in millionths, so that adding and removing them leaves no residue. */
  private static final double WEIGHT_UNIT = 1e6;

  final QueueAccount account;

  private long askingWeight;

  QueueLine(Lane lane, Queue queue, @Nullable QueueLine parent) {
    super(lane, parent);
    this.account = queue.account(lane.partition());
  }

  /** In a leaf, the sum of the weights of the users who are asking. */
  double askingWeight() {
    return askingWeight / WEIGHT_UNIT;
  }

  void countAsking(User user, int sign) {
    askingWeight += sign * Math.round(user.weight * WEIGHT_UNIT);
  }

  @Override
  void rerank() {
    ParentQueue parent = account.queue().parent();
    Amount smallest = ranking.smallest();
    if (parent == null || smallest == null || !account.maximum().allows(smallest, account.used())) {
      leave();
      return;
    }
    double pressure = ParentQueue.pressure(account);
    stand(
        parent.band(account, pressure),
        pressure,
        account.tieBreak,
        0,
        smallest,
        account.maximum().narrow(demand.amount(), account.used()));
  }
}
