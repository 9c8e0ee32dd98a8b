package io.rebound.demo;

import io.rebound.testing.MiniCluster;
import io.rebound.testing.mini.SleepingJob;
import java.util.List;

/** "I have 40 workers and my job uses 20." */
final class WhyAJobWaits implements Scene {
  private static final String FACTOR = UsedCapacity.ETL + ".user-limit-factor";

  @Override
  public String title() {
    return "Why does a job wait on a cluster with room?";
  }

  @Override
  public void play(MiniCluster cluster, Screen screen) throws Exception {
    SleepingJob job = cluster.client().submit("alice", UsedCapacity.ETL).ask(Demo.SLOTS);
    Slots.watch(
        cluster,
        screen,
        "Alice wants %d containers in etl, and has the cluster to herself.".formatted(Demo.SLOTS),
        List.of(job));
    Command.show(cluster, screen, "why", job.id().toString());

    cluster.queues().set(FACTOR, 2);
    cluster.refreshQueues();
    Slots.watch(
        cluster,
        screen,
        "The operator sets " + FACTOR + " to 2, with refreshQueues.",
        List.of(job));
    Command.show(cluster, screen, "why", job.id().toString());
  }
}
