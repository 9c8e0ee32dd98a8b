package io.rebound.demo;

import io.rebound.testing.MiniCluster;
import io.rebound.testing.MockCluster;
import io.rebound.testing.mini.SleepingJob;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;

/** A bar for each job: one cell for each of its processes that the NodeManagers are running. */
final class Slots {
  /**
   * The demo does not know how a step will end, so it watches until nothing has moved for this many
   * frames. A time would not do: on a busy machine it can pass between two readings.
   */
  private static final int STILL_FRAMES = 15;

  private static final Duration FRAME = Duration.ofMillis(100);
  private static final Duration LONGEST = Duration.ofMinutes(5);

  private Slots() {}

  /** Says what has just happened, and shows the slots until they come to rest. */
  static void watch(MiniCluster cluster, Screen screen, String caption, List<SleepingJob> jobs)
      throws Exception {
    screen.say("%n  %s", caption);
    Instant began = Instant.now();
    int still = 0;
    List<String> picture = List.of();
    while (still < STILL_FRAMES) {
      if (Instant.now().isAfter(began.plus(LONGEST))) {
        throw new IllegalStateException("The containers do not come to rest: " + picture);
      }
      List<String> next = picture(cluster, screen, jobs);
      still = next.equals(picture) && nodesHaveCaughtUp(cluster, jobs) ? still + 1 : 0;
      if (still == 0) {
        picture = next;
        screen.frame(picture);
      }
      Thread.sleep(FRAME.toMillis());
    }
    screen.lastFrame(picture);
  }

  /** Every container that has been granted is running, and those that have ended are gone. */
  private static boolean nodesHaveCaughtUp(MiniCluster cluster, List<SleepingJob> jobs)
      throws Exception {
    int all = 0;
    for (SleepingJob job : jobs) {
      int running = cluster.running(job);
      if (running != cluster.client().containers(job)) {
        return false;
      }
      all += running;
    }
    return all == cluster.slotsTaken();
  }

  private static List<String> picture(MiniCluster cluster, Screen screen, List<SleepingJob> jobs)
      throws Exception {
    int total = MockCluster.inSlots(cluster.scheduler().getClusterResource());
    int idle = total;
    List<String> lines = new ArrayList<>();
    for (SleepingJob job : jobs) {
      int slots = cluster.running(job);
      idle -= slots;
      ApplicationReport report = cluster.client().report(job);
      boolean finished = report.getFinalApplicationStatus() != FinalApplicationStatus.UNDEFINED;
      String bar = screen.colour(lines.size(), "■".repeat(slots));
      lines.add(
          line(report.getUser(), slots, finished && slots == 0 ? screen.faint("finished") : bar));
    }
    // A slot can pass from one job to the next between two of the readings above.
    idle = Math.max(0, idle);
    lines.add(screen.faint(line("(idle)", idle, "·".repeat(idle))));
    return lines;
  }

  private static String line(String name, int slots, String bar) {
    return "    %-8s%3d  %s".formatted(name, slots, bar).stripTrailing();
  }
}
