package io.rebound.yarn;

import io.rebound.core.Cluster;
import io.rebound.core.Container;
import io.rebound.core.Node;
import io.rebound.yarn.metrics.Amounts;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.server.resourcemanager.rmcontainer.RMContainer;
import org.apache.hadoop.yarn.server.resourcemanager.rmnode.RMNode;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.SchedulerApplicationAttempt;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.SchedulerNode;
import org.apache.hadoop.yarn.server.scheduler.SchedulerRequestKey;
import org.jspecify.annotations.Nullable;

/** A node as YARN sees it, tied to the core's, with the core's container for each of YARN's. */
final class YarnNode extends SchedulerNode {
  final Node core;

  private final Cluster cluster;
  private final Map<ContainerId, Container> containers = new HashMap<>();

  YarnNode(RMNode node, boolean portInName, Cluster cluster) {
    super(node, portInName, Objects.requireNonNullElse(node.getNodeLabels(), Set.of()));
    this.cluster = cluster;
    core =
        cluster.addNode(
            node.getNodeID().toString(),
            getNodeName(),
            getRackName(),
            getPartition(),
            Amounts.of(getTotalResource()));
    core.attach(this);
  }

  static YarnNode of(Node node) {
    return node.attachment(YarnNode.class);
  }

  void link(RMContainer yarnContainer, Container container) {
    container.attach(yarnContainer);
    containers.put(yarnContainer.getContainerId(), container);
  }

  @Nullable Container container(ContainerId id) {
    return containers.get(id);
  }

  void vacate(ContainerId id) {
    Container container = containers.remove(id);
    if (container != null) {
      cluster.vacate(container);
    }
  }

  /** YARN frees a launched container's room only when the NodeManager reports it gone. */
  @Override
  protected synchronized void updateResourceForReleasedContainer(
      org.apache.hadoop.yarn.api.records.Container container) {
    super.updateResourceForReleasedContainer(container);
    vacate(container.getId());
  }

  // Reservations live in the core alone.

  @Override
  public void reserveResource(
      SchedulerApplicationAttempt attempt, SchedulerRequestKey key, RMContainer container) {}

  @Override
  public void unreserveResource(SchedulerApplicationAttempt attempt) {}
}
