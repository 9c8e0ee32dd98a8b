package io.rebound.core;

import io.rebound.core.amount.Amount;
import io.rebound.core.amount.Tally;

/** What one user holds in one leaf and partition. */
public final class UserAccount {
  final Tally used = new Tally();
  Amount masters = Amount.ZERO;

  /** Their containers and reservations that are not ApplicationMasters. */
  int taskCount;

  private final User user;
  private final QueueAccount queue;

  UserAccount(User user, QueueAccount queue) {
    this.user = user;
    this.queue = queue;
  }

  public User user() {
    return user;
  }

  public QueueAccount queue() {
    return queue;
  }

  public Partition partition() {
    return queue.partition();
  }

  /** Containers and reservations. */
  public Amount used() {
    return used.amount();
  }

  /** What counts against their ApplicationMaster limit. */
  public Amount masters() {
    return masters;
  }

  /** How many of their containers and reservations are not ApplicationMasters. */
  public int taskCount() {
    return taskCount;
  }

  public Limit cap() {
    return queue.userCap(user.weight);
  }

  /** Whether the cap lets them have another container, an ApplicationMaster or not. */
  public boolean capAllows(boolean master) {
    return UserLimits.capAllows(cap(), used(), taskCount, master);
  }

  @Override
  public String toString() {
    return user + " in " + queue;
  }
}
