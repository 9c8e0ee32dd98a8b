package io.rebound.yarn;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertThrows;

import io.rebound.testing.Refusal;
import java.util.Set;
import org.apache.hadoop.yarn.server.api.protocolrecords.RemoveFromClusterNodeLabelsRequest;
import org.junit.Before;
import org.junit.Test;

/** What others are told of a queue's labels follows an edit. */
public class LabelEditsTest extends AuditedStory {
  @Before
  public void bothQueuesShareALabel() {
    twoHalves();
    for (String path : Set.of("root.a", "root.b")) {
      cluster.queues().set(path + ".accessible-node-labels", "gpu");
      cluster.queues().set(path + ".accessible-node-labels.gpu.capacity", 50);
    }
    cluster.start().addNode(8).label("gpu");
  }

  @Test
  public void aQueueThatLosesALabelLosesItsFiguresThere() {
    String source = "PartitionQueueMetrics,partition=gpu,q0=root,q1=a";
    assertEquals(4096, metric(source, "AvailableMB"));
    giveTheLabelToBAlone();
    assertEquals(0, metric(source, "AvailableMB"));
  }

  @Test
  public void aLabelCanBeRemovedOnceNoQueueNamesIt() {
    giveTheLabelToBAlone();
    assertThrows(Refusal.class, this::removeLabel);

    takeTheLabelFrom("root.b");
    cluster.refreshQueues();
    removeLabel();
    assertEquals(
        Set.of(), cluster.rm().getRMContext().getNodeLabelManager().getClusterNodeLabelNames());
  }

  private void giveTheLabelToBAlone() {
    takeTheLabelFrom("root.a");
    cluster.queues().set("root.b.accessible-node-labels.gpu.capacity", 100);
    cluster.refreshQueues();
  }

  private void takeTheLabelFrom(String path) {
    cluster.queues().set(path + ".accessible-node-labels", " ");
    cluster.queues().unset(path + ".accessible-node-labels.gpu.capacity");
  }

  private void removeLabel() {
    var request = RemoveFromClusterNodeLabelsRequest.newInstance(Set.of("gpu"));
    cluster.call(() -> cluster.admin().removeFromClusterNodeLabels(request));
  }
}
