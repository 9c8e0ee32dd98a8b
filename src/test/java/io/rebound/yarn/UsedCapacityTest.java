package io.rebound.yarn;

import static io.rebound.testing.Ask.containers;
import static org.junit.Assert.assertEquals;

import io.rebound.testing.MockApp;
import io.rebound.testing.MockCluster;
import org.junit.Before;
import org.junit.Rule;
import org.junit.Test;

/** How full a queue is said to be, on a 32 GB cluster with two levels of queues. */
public class UsedCapacityTest {
  private static final double ROUNDING = 0.05;

  @Rule public final MockCluster cluster = new MockCluster();

  @Before
  public void threeParents() {
    cluster.queues().queue("root.a", 50).queue("root.a.a1", 50).queue("root.a.a2", 50);
    cluster.queues().queue("root.b", 20).queue("root.b.b1", 60).queue("root.b.b2", 40);
    cluster.queues().queue("root.c", 30).queue("root.c.c1", 75).queue("root.c.c2", 25);
    cluster.start().addNodes(4, 8);
  }

  @Test
  public void aJobInA1() {
    fourGbIn("a1");
    assertUtilization("a1", 50.0);
    assertUtilization("a", 25.0);
    assertUtilization("root", 12.5);
  }

  @Test
  public void aJobInB1() {
    fourGbIn("b1");
    assertUtilization("b1", 104.2);
    assertUtilization("b", 62.5);
    assertUtilization("root", 12.5);
  }

  @Test
  public void aJobInC1() {
    fourGbIn("c1");
    assertUtilization("c1", 55.6);
    assertUtilization("c", 41.7);
    assertUtilization("root", 12.5);
  }

  @Test
  public void theFiguresFollowTheClusterAndTheJob() {
    MockApp app = fourGbIn("a1");
    cluster.addNode(32);
    assertUtilization("a1", 25.0);
    assertUtilization("a2", 0);

    app.succeed();
    assertUtilization("a1", 0);
    assertUtilization("root", 0);
  }

  @Test
  public void anApplicationsReportMeasuresItAgainstItsQueueAndTheCluster() {
    var usage = fourGbIn("b1").report().getApplicationResourceUsageReport();
    assertEquals(104.2, usage.getQueueUsagePercentage(), ROUNDING);
    assertEquals(12.5, usage.getClusterUsagePercentage(), ROUNDING);
  }

  @Test
  public void capacityIsRelativeToTheParent() {
    assertEquals(0.6, cluster.queue("b1").getCapacity(), 1e-6);
    assertEquals(
        0.12, cluster.queue("b1").getQueueConfigurations().get("").getAbsoluteCapacity(), 1e-6);
  }

  private MockApp fourGbIn(String queue) {
    MockApp app = cluster.submit("ana", queue).ask(containers(1).gb(4));
    cluster.settle();
    return app;
  }

  private void assertUtilization(String queue, double percent) {
    assertEquals(queue, percent, 100 * cluster.queue(queue).getCurrentCapacity(), ROUNDING);
  }
}
