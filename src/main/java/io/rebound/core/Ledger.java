package io.rebound.core;

import io.rebound.core.amount.Amount;

/**
 * The only writer of use. Each operation has its opposite, and reaches the application, its user
 * and every queue up to root, so that a parent's use is always the sum of its children's.
 */
final class Ledger {
  private final WaitingIndex index;
  private final Observer observer;

  Ledger(WaitingIndex index, Observer observer) {
    this.index = index;
    this.observer = observer;
  }

  void charge(Container container) {
    container.application().add(container);
    post(
        container.application(),
        container.node(),
        container.size(),
        container.isMaster(),
        1,
        false);
    index.rerank(container.application());
    observer.charged(container);
  }

  void refund(Container container) {
    container.application().remove(container);
    post(
        container.application(),
        container.node(),
        container.size(),
        container.isMaster(),
        -1,
        false);
    index.rerankByUse(container.application());
    observer.refunded(container);
  }

  void charge(Reservation reservation) {
    post(
        reservation.ask().application(),
        reservation.node(),
        reservation.size(),
        reservation.isMaster(),
        1,
        true);
    index.rerank(reservation.ask().application());
    observer.charged(reservation);
  }

  void refund(Reservation reservation) {
    post(
        reservation.ask().application(),
        reservation.node(),
        reservation.size(),
        reservation.isMaster(),
        -1,
        true);
    index.rerank(reservation.ask().application());
    observer.refunded(reservation);
  }

  /** Counts an application against the ApplicationMaster limit (1), or no longer (-1). */
  void postMaster(Application application, int sign) {
    Amount change = application.masterSize.times(sign);
    UserAccount user = application.user.account(application.masterPartition);
    user.masters = user.masters.plus(change);
    for (QueueAccount queue = user.queue(); queue != null; queue = queue.parent()) {
      queue.masters = queue.masters.plus(change);
    }
  }

  private void post(
      Application application, Node node, Amount size, boolean master, int sign, boolean reserved) {
    Amount change = size.times(sign);
    UserAccount user = application.user.account(node.partition());
    application.used.add(change);
    user.used.add(change);
    user.taskCount += master ? 0 : sign;
    for (QueueAccount queue = user.queue(); queue != null; queue = queue.parent()) {
      queue.used.add(change);
      if (reserved) {
        queue.reserved = queue.reserved.plus(change);
      } else {
        queue.containerCount += sign;
      }
    }
  }
}
