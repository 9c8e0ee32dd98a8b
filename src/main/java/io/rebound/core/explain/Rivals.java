package io.rebound.core.explain;

import io.rebound.core.Application;
import io.rebound.core.Ask;
import io.rebound.core.Cluster;
import io.rebound.core.LeafQueue;
import io.rebound.core.Partition;
import io.rebound.core.QueueAccount;
import io.rebound.core.UserAccount;
import io.rebound.core.UserLimits;
import io.rebound.core.amount.Amount;
import io.rebound.core.spec.OrderingPolicy;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * The applications of the same leaf that are offered a partition's free room before this one.
 *
 * @param held what they hold
 * @param heldBySameUser the part of that which counts against this application's user
 */
record Rivals(
    List<Application> ahead,
    Amount held,
    Amount heldBySameUser,
    double shareMb,
    boolean aboveMinimum) {

  static Rivals of(Cluster cluster, Application application, Partition partition) {
    LeafQueue leaf = application.queue();
    QueueAccount account = leaf.account(partition);
    double minimum = UserLimits.minimumMb(account, account.used());
    double share =
        UserLimits.shareMb(account, account.used(), cluster.askingWeight(leaf, partition));
    Comparator<Application> byStanding =
        Comparator.comparingInt(
            each -> {
              UserAccount user = each.user().account(partition);
              double load = UserLimits.loadMb(user, user.used());
              return load <= minimum ? 0 : load <= share ? 1 : 2;
            });
    Comparator<Application> order =
        byStanding
            .thenComparingDouble(each -> usePerWeight(each, partition))
            .thenComparing(leaf.servingOrder());

    List<Application> ahead = new ArrayList<>();
    Amount held = Amount.ZERO;
    Amount own = Amount.ZERO;
    boolean aboveMinimum = false;
    for (Application other : leaf.applications()) {
      if (isServed(other, partition) && order.compare(other, application) < 0) {
        ahead.add(other);
        held = held.plus(other.used());
        own = other.user() == application.user() ? own.plus(other.used()) : own;
        aboveMinimum |= byStanding.compare(other, application) < 0;
      }
    }
    return new Rivals(
        ahead, held.min(account.used()), own, share * application.user().weight(), aboveMinimum);
  }

  private static boolean isServed(Application application, Partition partition) {
    if (application.stage() == Application.Stage.RUNNING) {
      for (Ask ask : application.asks()) {
        if (ask.partition() == partition) {
          return application.user().account(partition).capAllows(ask.isMaster());
        }
      }
    }
    return false;
  }

  private static double usePerWeight(Application application, Partition partition) {
    Amount used = application.user().account(partition).used();
    return application.queue().rules().ordering() != OrderingPolicy.USER_FAIR || used.isZero()
        ? 0
        : partition.weighMb(used) / application.user().weight();
  }
}
