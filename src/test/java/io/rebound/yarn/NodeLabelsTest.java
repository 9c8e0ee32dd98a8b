package io.rebound.yarn;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;

import io.rebound.testing.Ask;
import io.rebound.testing.MockApp;
import io.rebound.testing.MockCluster;
import io.rebound.testing.MockNode;
import io.rebound.testing.QueueFile;
import io.rebound.testing.Refusal;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.yarn.server.api.protocolrecords.RemoveFromClusterNodeLabelsRequest;
import org.junit.Before;
import org.junit.Rule;
import org.junit.Test;

/** Partitions through a ResourceManager. ml owns three quarters of the gpu nodes, web the rest. */
public class NodeLabelsTest {
  private static final String GPU = "gpu";

  @Rule public final MockCluster cluster = new MockCluster();
  private final QueueFile file = cluster.queues();

  @Before
  public void queues() {
    file.queue("root.ml", 25).queue("root.web", 25).queue("root.plain", 50);
    file.set("root.ml.accessible-node-labels", GPU)
        .set("root.ml.accessible-node-labels.gpu.capacity", 75);
    file.set("root.web.accessible-node-labels.gpu.capacity", 25)
        .set("root.plain.accessible-node-labels", " ");
    file.set("user-limit-factor", -1).set("maximum-am-resource-percent", 1);
  }

  @Test
  public void anExclusivePartitionIsDividedByItsOwnCapacities() {
    MockNode gpu = start(true);
    cluster.submit("ana", "ml").ask(onGpu(99));
    cluster.submit("bo", "web").ask(onGpu(99));
    cluster.submit("cy", "plain").ask(99);

    assertEquals(List.of(6, 2, 4), cluster.settle().slotsByApp());
    assertEquals(8, gpu.slots());
  }

  @Test
  public void aLabelHasItsOwnMaximumAndIsClosedToOtherQueues() {
    file.set("root.web.accessible-node-labels.gpu.maximum-capacity", 50);
    start(true);
    cluster.submit("bo", "web").ask(onGpu(99));
    MockApp barred = cluster.submit("cy", "plain");

    String reason = assertThrows(Refusal.class, () -> barred.ask(onGpu(1))).getMessage();
    assertTrue(reason, reason.contains("label"));
    assertEquals(List.of(4, 0), cluster.settle().slotsByApp());
  }

  @Test
  public void aSharedPartitionLendsIdleNodesAndServesItsOwnersFirst() {
    start(false);
    MockApp guest = cluster.submit("cy", "plain").ask(99);
    assertEquals(List.of(12), cluster.rounds(5).settle().slotsByApp());

    cluster.submit("ana", "ml").ask(onGpu(8));
    guest.finish(12);
    assertEquals(List.of(4, 8), cluster.settle().slotsByApp());
  }

  @Test
  public void theDefaultExpressionTakesTheMasterAndItsAsksThere() {
    file.set("root.ml.default-node-label-expression", GPU);
    MockNode gpu = start(true);
    cluster.application("ana", "ml").masterGb(1).submit().ask(2).ask(Ask.containers(1).label(""));

    assertEquals(List.of(4), cluster.settle().slotsByApp());
    assertEquals(3, gpu.slots());
  }

  @Test
  public void aTemplatesDefaultExpressionHoldsForTheApplicationThatCreatesTheQueue() {
    file.set("root.ml.auto-queue-creation-v2.enabled", true);
    file.set("root.ml.auto-queue-creation-v2.template.default-node-label-expression", GPU);
    MockNode gpu = start(true);
    cluster.application("ana", "root.ml.ana").masterGb(1).submit().ask(2);

    assertEquals(List.of(3), cluster.settle().slotsByApp());
    assertEquals(3, gpu.slots());
  }

  @Test
  public void aRunningNodeTakesItsContainersToItsNewPartition() {
    MockNode node = start(true);
    MockApp ana = cluster.submit("ana", "ml").ask(onGpu(3));
    cluster.settle();

    node.label("");
    assertEquals(1, cluster.queue("ml").getCurrentCapacity(), 1e-6);
    cluster.submit("cy", "plain").ask(99);
    assertEquals(List.of(3, 9), cluster.settle().slotsByApp());

    node.label(GPU);
    ana.finish(3).ask(onGpu(99));
    assertEquals(List.of(3, 9), cluster.settle().slotsByApp());
    assertEquals(0, cluster.queue("ml").getCurrentCapacity(), 0);
  }

  @Test
  public void aLabelThatAQueueNamesCannotBeRemoved() {
    start(true).label("");
    RemoveFromClusterNodeLabelsRequest remove =
        RemoveFromClusterNodeLabelsRequest.newInstance(Set.of(GPU));

    assertThrows(
        Refusal.class,
        () -> cluster.call(() -> cluster.admin().removeFromClusterNodeLabels(remove)));
  }

  /** Four slots without a label, and eight on the node that is returned. */
  private MockNode start(boolean exclusive) {
    cluster.start().addLabel(GPU, exclusive).addNode(4);
    return cluster.addNode(8).label(GPU);
  }

  private static Ask onGpu(int count) {
    return Ask.containers(count).label(GPU);
  }
}
