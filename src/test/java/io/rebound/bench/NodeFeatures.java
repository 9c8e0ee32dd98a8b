package io.rebound.bench;

import io.rebound.testing.MockCluster;
import io.rebound.testing.MockNode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;

/**
 * Load-aware placement, a rating for every host, and both time limits in every queue. No node is
 * loaded and no limit is reached, so that the same work is done with and without.
 */
record NodeFeatures(MockCluster cluster) implements Extra {
  @Override
  public <T> T during(Callable<T> work) throws Exception {
    Map<String, Long> keys = keys();
    keys.forEach(cluster.queues()::set);
    cluster.refreshQueues();
    try {
      return work.call();
    } finally {
      keys.keySet().forEach(cluster.queues()::unset);
      cluster.refreshQueues();
    }
  }

  private Map<String, Long> keys() {
    long year = TimeUnit.DAYS.toSeconds(365);
    Map<String, Long> keys = new HashMap<>();
    keys.put("rebound.load.high-percent", 90L);
    keys.put("rebound.speed.reference", 1_000L);
    keys.put("root.rebound.maximum-container-wall-seconds", year);
    keys.put("root.rebound.maximum-application-vcore-seconds", year);
    List<MockNode> nodes = cluster.nodes();
    for (int i = 0; i < nodes.size(); i++) {
      keys.put("rebound.speed.host." + nodes.get(i).host() + ".rating", 500L * (1 + i % 3));
    }
    return keys;
  }
}
