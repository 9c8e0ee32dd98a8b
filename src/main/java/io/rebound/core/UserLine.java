package io.rebound.core;

import io.rebound.core.amount.Amount;
import io.rebound.core.spec.OrderingPolicy;

/**
 * An asking user's place in a leaf: that of their first application or, under {@code user-fair},
 * their use per weight. They have none while at their cap.
 */
final class UserLine extends Line.Group {
  final QueueLine leaf;
  final UserAccount account;

  UserLine(User user, QueueLine leaf) {
    super(leaf.lane, leaf);
    this.leaf = leaf;
    this.account = user.account(lane.partition());
  }

  boolean capAllows(boolean master) {
    return lane.borrowing() || account.capAllows(master);
  }

  @Override
  void rerank() {
    Line first = ranking.first();
    Amount smallest = ranking.smallest();
    if (first == null || smallest == null || !capAllows(false)) {
      leave();
      return;
    }
    Amount used = account.used();
    Amount wanted = demand.amount();
    if (!lane.borrowing()) {
      // Whoever is served at all gets a whole container, though the cap leave less.
      wanted = account.cap().narrow(wanted, used).max(smallest);
    }
    User user = account.user();
    double load = UserLimits.loadMb(account, used);
    if (user.queue().rules().ordering() == OrderingPolicy.USER_FAIR) {
      double perWeight = used.isZero() ? 0 : lane.partition().weighMb(used) / user.weight;
      stand(0, perWeight, first.order(), load, smallest, wanted);
    } else {
      stand(first.band(), first.use(), first.order(), load, smallest, wanted);
    }
  }
}
