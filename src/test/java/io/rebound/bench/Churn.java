package io.rebound.bench;

import io.rebound.testing.MockApp;
import io.rebound.testing.MockCluster;
import java.io.IOException;
import java.io.PrintStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.hadoop.yarn.conf.YarnConfiguration;

/** Reports the retained heap while applications, each of a new user, come and go in waves. */
final class Churn {
  private static final int CONTAINERS_PER_APP = 100;
  private static final int APPS_PER_WAVE = 50;
  private static final int MOST_ROUNDS_PER_WAVE = 1_000;
  private static final int REPORTS = 10;

  static final Shape SHAPE = Shape.named("small");

  private Churn() {}

  static void run(Contender contender, Options options, PrintStream out) throws IOException {
    // YARN itself keeps finished applications up to this number.
    Map<String, String> settings =
        new HashMap<>(Map.of(YarnConfiguration.RM_MAX_COMPLETED_APPLICATIONS, "10"));
    settings.putAll(options.settings);
    try (MockCluster cluster = new MockCluster()) {
      ClusterSetup.start(cluster, SHAPE, contender, settings);
      out.printf("%-8s %13s %12s %8s%n", "", "applications", "containers", "heap MB");
      long containers = 0;
      int done = 0;
      int reports = 0;
      while (done < options.churnApps) {
        int next = Math.min(done + APPS_PER_WAVE, options.churnApps);
        containers += wave(cluster, done, next);
        done = next;
        if ((long) done * REPORTS / options.churnApps > reports) {
          reports = (int) ((long) done * REPORTS / options.churnApps);
          out.printf("%-8s %,13d %,12d %8.1f%n", contender, done, containers, Meter.retainedMb());
        }
      }
    }
  }

  /** Returns the number of containers that ran. */
  private static int wave(MockCluster cluster, int first, int end) {
    List<MockApp> apps =
        IntStream.range(first, end)
            .mapToObj(i -> cluster.submit("user" + i, SHAPE.leafPath(i % SHAPE.leaves())))
            .toList();
    apps.forEach(app -> app.ask(CONTAINERS_PER_APP));
    for (int round = 0; held(apps) < apps.size() * CONTAINERS_PER_APP; round++) {
      if (round == MOST_ROUNDS_PER_WAVE) {
        throw new IllegalStateException("Only " + held(apps) + " containers of a wave were placed");
      }
      cluster.round();
    }
    int ran = held(apps);
    cluster.round();
    apps.forEach(app -> app.finish(CONTAINERS_PER_APP));
    cluster.rounds(2);
    for (MockApp app : apps) {
      app.succeed();
      cluster.forget(app);
    }
    cluster.round();
    return ran;
  }

  private static int held(List<MockApp> apps) {
    return apps.stream().mapToInt(app -> app.containers().size()).sum();
  }
}
