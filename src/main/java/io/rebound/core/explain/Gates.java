package io.rebound.core.explain;

import io.rebound.core.Application;
import io.rebound.core.Application.Stage;
import io.rebound.core.Cluster;
import io.rebound.core.MasterLimits;
import io.rebound.core.Queue;
import io.rebound.core.QueueAccount;
import io.rebound.core.UserAccount;
import io.rebound.core.amount.Amount;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** What keeps an application from being served at all, in the order in which it must pass them. */
final class Gates {
  private Gates() {}

  static List<Cause> before(Cluster cluster, Application application) {
    Stage stage = application.stage();
    if (stage == Stage.NO_ATTEMPT) {
      return List.of(new Cause.NoAttempt());
    }
    List<Cause> gates = new ArrayList<>();
    if (stage == Stage.PARKED) {
      addParallelLimits(cluster, application, gates);
    }
    if (stage != Stage.RUNNING) {
      addMasterLimit(cluster, application, gates);
    }
    return gates;
  }

  private static void addParallelLimits(
      Cluster cluster, Application application, List<Cause> gates) {
    for (Queue queue = application.queue(); queue != null; queue = queue.parent()) {
      int limit = queue.spec().maxParallelApps();
      if (queue.parallelCount() >= limit) {
        gates.add(new Cause.QueueParallelLimit(queue.path(), limit, queue.parallelCount()));
      }
    }
    String user = application.user().name();
    int limit = cluster.spec().applicationLimits().maxParallelApps(user);
    if (cluster.parallelCount(user) >= limit) {
      gates.add(new Cause.UserParallelLimit(limit, cluster.parallelCount(user)));
    }
  }

  private static void addMasterLimit(Cluster cluster, Application application, List<Cause> gates) {
    MasterLimits.Verdict verdict = MasterLimits.judge(application);
    if (verdict == MasterLimits.Verdict.STARTS) {
      return;
    }
    boolean ofUser = verdict == MasterLimits.Verdict.USER_LIMIT;
    UserAccount user = application.user().account(application.masterPartition());
    QueueAccount leaf = user.queue();
    gates.add(
        new Cause.MasterLimit(
            leaf.partition().label(),
            ofUser,
            ofUser ? MasterLimits.ofUser(leaf, user.user().weight()) : MasterLimits.ofQueue(leaf),
            ofUser ? user.masters() : leaf.masters(),
            application.masterSize(),
            (ofUser || !leaf.partition().isDefault())
                && lacksGuarantee(cluster, leaf, application.masterSize())));
  }

  private static boolean lacksGuarantee(Cluster cluster, QueueAccount leaf, Amount master) {
    Amount guarantee = leaf.entitlement().guarantee();
    return IntStream.range(0, cluster.spec().calculator().counted(master.types()))
        .anyMatch(type -> master.get(type) > 0 && guarantee.get(type) == 0);
  }
}
