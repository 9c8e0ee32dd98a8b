package io.rebound.bench;

import io.rebound.bench.Shape.Trait;
import io.rebound.testing.MockCluster;
import io.rebound.testing.MockNode;
import io.rebound.testing.QueueFile;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.api.records.ResourceUtilization;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.api.records.NodeStatus;

/** Starts a ResourceManager with a shape's nodes and queues. */
final class ClusterSetup {
  static final String GPU = "yarn.io/gpu";
  static final String GPU_PARTITION = "gpu";

  private static final String SCHEDULER_PREFIX = "yarn.scheduler.capacity.";
  private static final String PREEMPTION = "yarn.resourcemanager.monitor.capacity.preemption.";
  private static final int NODES_PER_RACK = 40;
  private static final int MOST_RACKS = 250;

  private ClusterSetup() {}

  static void start(
      MockCluster cluster, Shape shape, Contender contender, Map<String, String> settings)
      throws IOException {
    site(cluster, shape);
    contender.configure(cluster, shape);
    fastestSettings(cluster.queues());
    if (shape.has(Trait.VARIED)) {
      cluster.resourceTypes(GPU).queues().dominantResources();
    }
    // Stock works out every queue again for each node that joins, so most queues come afterwards.
    queues(cluster.queues(), shape.withOneApplication());
    override(cluster, settings);
    cluster.start();
    for (int i = 0; i < shape.nodes(); i++) {
      addNode(cluster, shape, i);
    }
    queues(cluster.queues(), shape);
    if (shape.has(Trait.VARIED)) {
      shareGpuPartition(cluster.queues(), shape);
    }
    override(cluster, settings);
    cluster.refreshQueues();
  }

  private static void site(MockCluster cluster, Shape shape) {
    // A round of a big shape can take long, and nothing may be given up for dead meanwhile.
    long hours = TimeUnit.HOURS.toMillis(4);
    cluster
        .site(YarnConfiguration.RM_NM_HEARTBEAT_INTERVAL_MS, TimeUnit.MINUTES.toMillis(10))
        .site(YarnConfiguration.RM_NM_EXPIRY_INTERVAL_MS, hours)
        .site(YarnConfiguration.RM_AM_EXPIRY_INTERVAL_MS, hours)
        .site(YarnConfiguration.RM_CONTAINER_ALLOC_EXPIRY_INTERVAL_MS, hours)
        .site(YarnConfiguration.YARN_DISPATCHER_PRINT_EVENTS_INFO_THRESHOLD, Integer.MAX_VALUE);
    if (shape.has(Trait.PREEMPTION)) {
      // Brisker than the defaults, so that a run of seconds sees warnings turn into kills.
      cluster
          .site(YarnConfiguration.RM_SCHEDULER_ENABLE_MONITORS, true)
          .site(PREEMPTION + "monitoring_interval", 1_000)
          .site(PREEMPTION + "max_wait_before_kill", 500)
          .site(PREEMPTION + "natural_termination_factor", 1);
    }
  }

  private static void fastestSettings(QueueFile file) {
    file.set("node-locality-delay", 0)
        .set("rack-locality-additional-delay", 0)
        .set("per-node-heartbeat.maximum-container-assignments", -1)
        .set("per-node-heartbeat.maximum-offswitch-assignments", Integer.MAX_VALUE)
        .set("maximum-applications", 1_000_000)
        .set("maximum-am-resource-percent", 1);
  }

  private static void queues(QueueFile file, Shape shape) {
    for (int parent = 0; parent < shape.parents(); parent++) {
      file.queue(shape.parentPath(parent), 100.0 / shape.parents());
    }
    // With a small minimum, the cap would also keep stock from starting most of the applications.
    boolean capped = shape.has(Trait.CAPPED);
    for (int leaf = 0; leaf < shape.leaves(); leaf++) {
      String path = shape.leafPath(leaf);
      file.queue(path, 100.0 * shape.parents() / shape.leaves())
          .set(path + ".minimum-user-limit-percent", capped ? 100 : 1)
          .set(path + ".user-limit-factor", capped ? 0.5 / shape.users() : -1);
    }
  }

  private static void shareGpuPartition(QueueFile file, Shape shape) {
    String capacity = ".accessible-node-labels." + GPU_PARTITION + ".capacity";
    file.set("root" + capacity, 100);
    for (int parent = 0; parent < shape.parents(); parent++) {
      file.set(shape.parentPath(parent) + ".accessible-node-labels", GPU_PARTITION)
          .set(shape.parentPath(parent) + capacity, 100.0 / shape.parents());
    }
    for (int leaf = 0; leaf < shape.leaves(); leaf++) {
      file.set(shape.leafPath(leaf) + capacity, 100.0 * shape.parents() / shape.leaves());
    }
  }

  private static void addNode(MockCluster cluster, Shape shape, int number) {
    boolean hasGpus = shape.has(Trait.VARIED) && number % 10 == 0;
    Resource size = MockCluster.slots(Shape.SLOTS_PER_NODE);
    if (hasGpus) {
      size.setResourceValue(GPU, 8);
    }
    MockNode node =
        cluster
            .newNode(size, 1 + number / NODES_PER_RACK % MOST_RACKS)
            .onRegistration(
                request -> request.setPhysicalResource(MockCluster.slots(Shape.SLOTS_PER_NODE)))
            .onHeartbeat(request -> reportHalfLoad(request.getNodeStatus()))
            .register();
    if (hasGpus) {
      node.label(GPU_PARTITION);
    }
  }

  private static void reportHalfLoad(NodeStatus status) {
    int half = Shape.SLOTS_PER_NODE / 2;
    status.setNodeUtilization(ResourceUtilization.newInstance(1024 * half, 0, half));
    status.setContainersUtilization(ResourceUtilization.newInstance(1024 * half, 0, half));
  }

  private static void override(MockCluster cluster, Map<String, String> settings) {
    settings.forEach(
        (key, value) -> {
          if (key.startsWith(SCHEDULER_PREFIX)) {
            cluster.queues().set(key.substring(SCHEDULER_PREFIX.length()), value);
          } else {
            cluster.site(key, value);
          }
        });
  }
}
