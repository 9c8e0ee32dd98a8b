package io.rebound.yarn;

import static io.rebound.testing.Ask.containers;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertNull;

import io.rebound.testing.MockApp;
import io.rebound.testing.MockCluster;
import io.rebound.testing.MockNode;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.yarn.api.records.ResourceOption;
import org.apache.hadoop.yarn.server.resourcemanager.rmnode.RMNodeDecommissioningEvent;
import org.apache.hadoop.yarn.server.resourcemanager.rmnode.RMNodeEvent;
import org.apache.hadoop.yarn.server.resourcemanager.rmnode.RMNodeEventType;
import org.junit.Before;
import org.junit.Test;

/** A node is resized or decommissioned while containers run on it. */
public class NodeChangesTest extends AuditedStory {
  private MockNode node;

  @Before
  public void oneNode() {
    twoHalves();
    node = cluster.start().addNode(10);
  }

  @Test
  public void aNodeThatGrowsTakesMoreAndRaisesTheLimits() {
    cluster.queues().set("root.a.maximum-capacity", 50);
    MockApp app = cluster.refreshQueues().submit("ana", "a").ask(100);
    assertEquals(List.of(5), cluster.settle().slotsByApp());
    node.resize(16);
    cluster.settle();
    assertEquals(8, app.slots());
    assertEquals(8192, metric("QueueMetrics,q0=root", "AvailableMB"));
  }

  @Test
  public void aNodeThatShrinksWithoutATimeoutKillsNothing() {
    MockApp app = running("ana", "a", 10);
    node.resize(4);
    cluster.settle();
    assertEquals(10, app.slots());
    assertEquals(Set.of(), warnings(app));
  }

  @Test
  public void aNodeThatShrinksAtOnceKillsWhatNoLongerFits() {
    MockApp app = running("ana", "a", 10);
    node.resize(ResourceOption.newInstance(MockCluster.slots(6), 0));
    cluster.settle();
    assertEquals(4, preempted(app).size());
    assertLoad("a", 6, 0, 0);
    assertEquals(4, metric("QueueMetrics,q0=root,q1=a", "AggregateContainersPreempted"));
  }

  @Test
  public void aNodeThatShrinksWithATimeoutWarnsOnce() {
    MockApp app = running("ana", "a", 10);
    node.resize(ResourceOption.newInstance(MockCluster.slots(6), 3_600_000));
    cluster.round();
    assertEquals(4, warnings(app).size());
    node.resize(10);
    cluster.settle();
    assertEquals(Set.of(), warnings(app));
    assertEquals(10, app.slots());
  }

  @Test
  public void aDecommissioningNodeTakesNothingAndLeavesWithItsLastContainer() {
    MockApp app = running("ana", "a", 4);
    MockNode other = cluster.addNode(10);
    decommission();
    app.ask(100).finish(1);
    cluster.settle();
    assertEquals(List.of(3, 10), List.of(node.slots(), other.slots()));
    assertEquals(
        MockCluster.slots(13).getMemorySize(),
        cluster.scheduler().getClusterResource().getMemorySize());
    assertEquals(0, app.headroom());
    assertEquals(Set.of(), preempted(app));

    app.succeed();
    cluster.settle().send(new RMNodeEvent(node.id(), RMNodeEventType.DECOMMISSION));
    assertNull(node.report());
    assertEquals(10 * 1024, metric("QueueMetrics,q0=root", "AvailableMB"));
  }

  @Test
  public void aRecommissionedNodeIsUsedInFullAgain() {
    MockApp app = running("ana", "a", 4);
    decommission();
    app.ask(100);
    assertEquals(List.of(4), cluster.settle().slotsByApp());
    cluster.send(new RMNodeEvent(node.id(), RMNodeEventType.RECOMMISSION));
    assertEquals(List.of(10), cluster.settle().slotsByApp());
  }

  @Test
  public void aReservationLeavesADecommissioningNode() {
    MockApp small = running("ana", "a", 7);
    cluster.submit("bo", "b").ask(containers(1).gb(8));
    small.ask(3);
    cluster.settle();
    assertLoad("b", 0, 8, 8);
    decommission();
    cluster.round();
    assertLoad("b", 0, 8, 0);
  }

  private void decommission() {
    cluster.send(new RMNodeDecommissioningEvent(node.id(), 3600));
  }
}
