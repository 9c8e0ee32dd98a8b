package io.rebound.demo;

import io.rebound.testing.MiniCluster;
import io.rebound.testing.mini.Figures;
import io.rebound.testing.mini.SleepingJob;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalDouble;
import org.apache.hadoop.yarn.api.records.QueueInfo;

/** The same 5 GB in two queues, and what each of the three figures makes of it. */
final class UsedCapacity implements Scene {
  /** Added here, with half of the cluster. */
  static final String ETL = "root.etl";

  private static final String ROW = "    %-16s%8s%7s%14s%13s%22s";

  @Override
  public String title() {
    return "How much does a queue use?";
  }

  @Override
  public void play(MiniCluster cluster, Screen screen) throws Exception {
    screen.say("The operator adds queues, with refreshQueues.");
    cluster
        .queues()
        .queue(Demo.SHARED, 30)
        .queue(ETL, 50)
        .queue("root.research", 20)
        .queue("root.research.training", 60)
        .queue("root.research.notebooks", 40);
    cluster.refreshQueues();
    List<SleepingJob> jobs =
        List.of(
            cluster.client().submit("alice", "etl").ask(5),
            cluster.client().submit("bob", "training").ask(5));
    Slots.watch(cluster, screen, "Alice runs a job in etl, and Bob one in training.", jobs);

    screen.say("");
    screen.say(
        ROW, "queue", "capacity", "used", "usedCapacity", "utilization", "absoluteUsedCapacity");
    screen.say(
        "%s", screen.faint(ROW.formatted("", "", "", "of parent", "of guarantee", "of cluster")));
    show(cluster, screen, cluster.client().yarn().getQueueInfo("root"), "");
  }

  private static void show(MiniCluster cluster, Screen screen, QueueInfo queue, String indent)
      throws Exception {
    Figures figures = Figures.of(cluster.scheduler(), queue.getQueuePath());
    long usedMb = queue.getQueueStatistics().getAllocatedMemoryMB();
    String row =
        ROW.formatted(
            indent + queue.getQueueName(),
            percent(OptionalDouble.of(queue.getCapacity())),
            usedMb / 1024 + " GB",
            percent(figures.usedCapacity()),
            percent(figures.utilization()),
            percent(figures.absoluteUsedCapacity()));
    screen.say("%s", usedMb == 0 ? screen.faint(row) : row);
    List<QueueInfo> children =
        cluster.client().yarn().getChildQueueInfos(queue.getQueuePath()).stream()
            .sorted(Comparator.comparing(QueueInfo::getQueueName))
            .toList();
    for (QueueInfo child : children) {
      show(cluster, screen, child, indent + "  ");
    }
  }

  private static String percent(OptionalDouble figure) {
    return Figures.percent(figure) + (figure.isPresent() ? "%" : "");
  }
}
