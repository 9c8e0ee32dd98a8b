package io.rebound.testing;

import java.util.Arrays;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.hadoop.yarn.api.records.NodeAttribute;
import org.apache.hadoop.yarn.api.records.NodeAttributeType;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.api.records.ResourceUtilization;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.AbstractYarnScheduler;
import org.apache.hadoop.yarn.util.ControlledClock;

/** Mock nodes that report hardware, attributes and load, and a scheduler's clock moved by hand. */
public final class Machines {
  public static final int INSTALLED_MB = 65_536;

  private final MockCluster cluster;
  private final ControlledClock clock = new ControlledClock();

  /** Stops the clock of the scheduler that runs now. After a restart, make another. */
  public Machines(MockCluster cluster) {
    this.cluster = cluster;
    clock.setTime(System.currentTimeMillis());
    scheduler().setClock(clock);
  }

  /** Registers a node. Its attributes are written {@code name=value}. */
  public MockNode add(int slots, int processors, String... attributes) {
    return cluster
        .newNode(MockCluster.slots(slots), 0)
        .onRegistration(
            request -> {
              request.setPhysicalResource(Resource.newInstance(INSTALLED_MB, processors));
              request.setNodeAttributes(attributes(NodeAttribute.PREFIX_DISTRIBUTED, attributes));
            })
        .register();
  }

  /** Sets what the node's heartbeats say from now on, in the NodeManager's units. */
  public static void report(MockNode node, float busyProcessors, float busyVcores) {
    node.onHeartbeat(
        request -> {
          request.getNodeStatus().setNodeUtilization(reading(busyProcessors));
          request.getNodeStatus().setContainersUtilization(reading(busyVcores));
        });
  }

  public static Set<NodeAttribute> attributes(String prefix, String... attributes) {
    return Arrays.stream(attributes)
        .map(attribute -> attribute.split("=", 2))
        .map(pair -> NodeAttribute.newInstance(prefix, pair[0], NodeAttributeType.STRING, pair[1]))
        .collect(Collectors.toSet());
  }

  /** Moves the clock on. Then every node sends a heartbeat, and the scheduler's timer goes off. */
  public void pass(int seconds) {
    clock.tickSec(seconds);
    cluster.nodes().forEach(MockNode::heartbeat);
    scheduler().update();
    cluster.drain();
  }

  private AbstractYarnScheduler<?, ?> scheduler() {
    return (AbstractYarnScheduler<?, ?>) cluster.scheduler();
  }

  private static ResourceUtilization reading(float cpu) {
    return ResourceUtilization.newInstance(500, 500, cpu);
  }
}
