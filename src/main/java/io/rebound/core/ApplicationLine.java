package io.rebound.core;

import io.rebound.core.amount.Amount;

/** An application's place among its user's, in the order of the leaf's policy. */
final class ApplicationLine extends Line.Group {
  final Application application;
  final UserLine user;

  ApplicationLine(Application application, UserLine user) {
    super(user.lane, user);
    this.application = application;
    this.user = user;
  }

  @Override
  void rerank() {
    Amount smallest = ranking.smallest();
    if (smallest == null) {
      leave();
      return;
    }
    LeafQueue leaf = application.queue();
    stand(
        leaf.band(application),
        leaf.pressure(application),
        application.sequence(),
        0,
        smallest,
        demand.amount());
  }
}
