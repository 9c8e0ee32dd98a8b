package io.rebound.yarn;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertTrue;

import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.junit.Test;

/** The queues' figures while all nodes report back at once. */
public class ReturningNodesTest extends AuditedStory {
  @Test
  public void theFiguresAreATenthBehindAtMostAndCatchUpInASecond() {
    twoHalves();
    cluster.site(YarnConfiguration.RM_WORK_PRESERVING_RECOVERY_SCHEDULING_WAIT_MS, 3_600_000);
    cluster.start().submit("ana", "a");
    cluster.restart();
    assertFalse(cluster.rm().getRMContext().isSchedulerReadyForAllocatingContainers());
    for (int nodes = 1; nodes <= 25; nodes++) {
      cluster.addNode(1);
      assertTrue(nodes + " nodes", availableSlots() > 0.9 * nodes);
    }

    passSeconds(1);
    assertEquals(25, availableSlots());
  }

  private long availableSlots() {
    return cluster.queue("root").getQueueStatistics().getAvailableMemoryMB() / 1024;
  }
}
