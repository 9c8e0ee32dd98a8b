package io.rebound.core;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One user in one leaf, for as long as they have an application there. */
public final class User {
  final List<UserLine> lines = new ArrayList<>(1);
  double weight;
  int applicationCount;

  /** Their applications that wait on the ApplicationMaster limit. */
  int waitingCount;

  /** Their unmet asks, in any partition. */
  int askingCount;

  private final String name;
  private final LeafQueue queue;
  private List<UserAccount> accounts = List.of();

  User(String name, LeafQueue queue) {
    this.name = name;
    this.queue = queue;
    this.weight = queue.rules().weightOf(name);
  }

  public String name() {
    return name;
  }

  public LeafQueue queue() {
    return queue;
  }

  public double weight() {
    return weight;
  }

  public int applicationCount() {
    return applicationCount;
  }

  /** How many of their applications wait on the ApplicationMaster limit. */
  public int waitingCount() {
    return waitingCount;
  }

  /** How many unmet asks they have, in any partition. */
  public int askingCount() {
    return askingCount;
  }

  /** Their accounts so far. In any other partition they hold nothing. */
  public List<UserAccount> accounts() {
    return accounts;
  }

  public UserAccount account(Partition partition) {
    UserAccount account = existingAccount(partition);
    if (account == null) {
      account = new UserAccount(this, queue.account(partition));
      accounts = Lists.plus(accounts, account);
    }
    return account;
  }

  @Nullable UserAccount existingAccount(Partition partition) {
    List<UserAccount> all = accounts;
    for (int i = 0; i < all.size(); i++) {
      if (all.get(i).partition() == partition) {
        return all.get(i);
      }
    }
    return null;
  }

  @Override
  public String toString() {
    return name;
  }
}
