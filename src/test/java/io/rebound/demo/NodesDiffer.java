package io.rebound.demo;

import io.rebound.testing.MiniCluster;
import io.rebound.testing.mini.SleepingJob;
import java.util.List;

/** Two generations of machines, and the same job on each. */
final class NodesDiffer implements Scene {
  @Override
  public String title() {
    return "Nodes are not all alike";
  }

  @Override
  public void play(MiniCluster cluster, Screen screen) throws Exception {
    screen.say("The operator labels one node old and one new, and rates them 500 and 1500,");
    screen.say("where a typical node is 1000. Here all four are really this one machine.");
    cluster.labelNode(0, "old");
    cluster.labelNode(1, "new");
    cluster.queues().set("rebound.speed.reference", 1000);
    rate(cluster, "old", 500, Demo.SHARED);
    rate(cluster, "new", 1500, UsedCapacity.ETL);
    cluster.refreshQueues();

    SleepingJob erin = cluster.client().submit("erin", Demo.SHARED);
    SleepingJob frank = cluster.client().submit("frank", UsedCapacity.ETL);
    Slots.watch(
        cluster,
        screen,
        "Erin runs a job on the old node, and Frank one like it on the new.",
        List.of(erin.ask(8), frank.ask(8)));
    Command.show(cluster, screen, "nodes");
    if (Command.worksOn(cluster)) {
      Command.show(cluster, screen, "why", erin.id().toString());
      Command.show(cluster, screen, "usage", erin.id().toString());
      Command.show(cluster, screen, "usage", frank.id().toString());
    }
  }

  /** Gives the label's nodes a rating, and makes them where the queue's jobs run. */
  private static void rate(MiniCluster cluster, String label, int rating, String queue) {
    cluster
        .queues()
        .set("rebound.speed.label." + label + ".rating", rating)
        .set("root.accessible-node-labels." + label + ".capacity", 100)
        .set(queue + ".accessible-node-labels", label)
        .set(queue + ".accessible-node-labels." + label + ".capacity", 100)
        .set(queue + ".default-node-label-expression", label);
  }
}
