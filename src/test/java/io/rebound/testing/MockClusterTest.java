package io.rebound.testing;

import static io.rebound.testing.Ask.containers;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;

import java.net.HttpURLConnection;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.api.records.YarnApplicationState;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.event.SchedulerEvent;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.event.SchedulerEventType;
import org.junit.Before;
import org.junit.Rule;
import org.junit.Test;
import org.slf4j.LoggerFactory;

/** The fixture itself, on stock, so that a failure here is never Rebound's. */
public class MockClusterTest {
  @Rule public final MockCluster cluster = new MockCluster().scheduler(MockCluster.STOCK);

  @Before
  public void oneQueue() {
    cluster.queues().queue("root.a", 100).set("maximum-am-resource-percent", 1);
  }

  @Test
  public void containersStartAndEnd() {
    MockNode node = cluster.start().addNode(10);
    MockApp app = cluster.application("ana", "a").masterGb(2).submit().ask(5);
    assertEquals(Map.of("ana", 7), cluster.settle().slotsByUser());
    assertEquals(3, app.headroom());

    app.finish(2).release(1);
    cluster.settle();
    assertEquals(4, node.slots());
    assertEquals(3, app.completed().size());

    app.succeed();
    cluster.settle();
    assertEquals(YarnApplicationState.FINISHED, app.state());
    assertEquals(0, node.slots());
  }

  @Test
  public void aRestartKeepsContainersAndAsks() {
    cluster.start().addNode(4);
    cluster.application("ana", "a").masterGb(1).submit().ask(1);
    cluster.settle().submit("bo", "a").ask(5);
    assertEquals(List.of(2, 2), cluster.settle().restart().slotsByApp());

    cluster.addNode(10);
    assertEquals(List.of(2, 5), cluster.settle().slotsByApp());
  }

  @Test
  public void aRefreshReadsTheEditedFile() {
    cluster.start().queues().queue("root.a", 60).queue("root.b", 40);
    assertEquals(0.4, cluster.refreshQueues().queue("b").getCapacity(), 1e-6);

    cluster.queues().queue("root.b", 50);
    assertThrows(Refusal.class, cluster::refreshQueues);
  }

  @Test
  public void nodesHaveRacksLabelsAndResourceTypes() {
    cluster
        .queues()
        .dominantResources()
        .set("node-locality-delay", 0)
        .set("root.accessible-node-labels.x.capacity", 100)
        .set("root.a.accessible-node-labels", "x")
        .set("root.a.accessible-node-labels.x.capacity", 100);
    cluster.resourceTypes("gpu").start().addNode(8);
    MockNode far = cluster.addNode(8, 2);
    Resource withGpus = MockCluster.slots(8);
    withGpus.setResourceValue("gpu", 2);
    MockNode labelled = cluster.newNode(withGpus, 1).register().label("x");

    cluster.submit("ana", "a").ask(containers(3).onRack(far.rack()).strictly());
    cluster.submit("bo", "a").ask(containers(3).label("x").resource("gpu", 1));
    cluster.settle();
    assertEquals(List.of(3, 2), List.of(far.slots(), labelled.slots()));
  }

  @Test
  public void theWebApplicationAnswers() throws Exception {
    var url = cluster.withWebApp().start().webAddress().resolve("/ws/v1/cluster/info").toURL();
    assertEquals(200, ((HttpURLConnection) url.openConnection()).getResponseCode());
  }

  @Test
  public void anExceptionOutOfAnEventFailsTheTest() {
    cluster.start();
    SchedulerEvent malformed = new SchedulerEvent(SchedulerEventType.NODE_ADDED);
    AssertionError failure = assertThrows(AssertionError.class, () -> cluster.send(malformed));
    assertTrue(failure.getMessage(), failure.getMessage().contains("threw from NODE_ADDED"));
  }

  @Test
  public void anErrorInReboundsLogFailsTheTestUnlessExpected() {
    cluster.start();
    LoggerFactory.getLogger("io.rebound.yarn").error("out of step");
    assertThrows(AssertionError.class, cluster::drain);

    cluster.expectError("out of step");
    LoggerFactory.getLogger("io.rebound.yarn").error("out of step");
    cluster.drain();
  }
}
