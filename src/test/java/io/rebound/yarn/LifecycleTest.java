package io.rebound.yarn;

import static org.apache.hadoop.yarn.api.records.YarnApplicationState.ACCEPTED;
import static org.apache.hadoop.yarn.api.records.YarnApplicationState.FAILED;
import static org.apache.hadoop.yarn.api.records.YarnApplicationState.FINISHED;
import static org.apache.hadoop.yarn.api.records.YarnApplicationState.RUNNING;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertNull;
import static org.junit.Assert.assertTrue;

import io.rebound.testing.MockApp;
import io.rebound.testing.MockCluster;
import io.rebound.testing.MockNode;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.yarn.api.records.ApplicationAttemptId;
import org.apache.hadoop.yarn.api.records.Container;
import org.apache.hadoop.yarn.api.records.ContainerExitStatus;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.api.records.ContainerStatus;
import org.apache.hadoop.yarn.api.records.QueueInfo;
import org.apache.hadoop.yarn.api.records.QueueStatistics;
import org.apache.hadoop.yarn.api.records.ResourceOption;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.RMAppState;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.attempt.RMAppAttemptState;
import org.apache.hadoop.yarn.server.resourcemanager.rmcontainer.RMContainer;
import org.apache.hadoop.yarn.server.resourcemanager.rmnode.RMNode;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.QueueMetrics;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.event.AppAttemptRemovedSchedulerEvent;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.event.AppRemovedSchedulerEvent;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.event.ContainerExpiredSchedulerEvent;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.event.ContainerPreemptEvent;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.event.NodeLabelsUpdateSchedulerEvent;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.event.NodeRemovedSchedulerEvent;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.event.NodeResourceUpdateSchedulerEvent;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.event.NodeUpdateSchedulerEvent;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.event.ReleaseContainerEvent;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.event.SchedulerEventType;
import org.junit.Before;
import org.junit.Rule;
import org.junit.Test;

/** Applications, attempts, containers and nodes come and go, and the books come back to zero. */
public class LifecycleTest {
  @Rule public final MockCluster cluster = new MockCluster();

  @Before
  public void oneLeaf() {
    cluster
        .queues()
        .queue("root.eng", 100)
        .queue("root.eng.etl", 100)
        .set("maximum-am-resource-percent", 1);
  }

  @Test
  public void aManagedApplicationRunsToItsEnd() {
    cluster.start().addNode(10);
    MockApp app = managed().ask(12);
    assertEquals(ACCEPTED, app.state());

    cluster.settle();
    assertEquals(RUNNING, app.state());
    for (String queue : List.of("etl", "eng", "root")) {
      QueueStatistics figures = cluster.queue(queue).getQueueStatistics();
      assertEquals(queue, 1, figures.getNumAppsRunning());
      assertEquals(queue, 10 * 1024, figures.getAllocatedMemoryMB());
      assertEquals(queue, 3, figures.getPendingContainers());
    }

    app.succeed();
    assertEquals(FINISHED, app.state());
    assertIdle(10);
    assertEquals(1, cluster.queue("etl").getQueueStatistics().getNumAppsCompleted());
  }

  @Test
  public void anUnmanagedApplicationHoldsOnlyWhatItAsksFor() {
    cluster.start().addNode(10);
    MockApp app = cluster.submit("ana", "etl");
    assertEquals(0, cluster.settle().nodes().get(0).slots());

    app.ask(4);
    assertEquals(List.of(4), cluster.settle().slotsByApp());
    app.finish(1).release(1);
    assertEquals(List.of(2), cluster.settle().slotsByApp());
    assertEquals(
        Set.of(ContainerExitStatus.SUCCESS, ContainerExitStatus.ABORTED), Set.copyOf(exits(app)));

    app.kill();
    assertIdle(10);
  }

  @Test
  public void aRetriedAttemptStartsFromNothing() {
    cluster.start().addNode(10);
    MockApp app = managed().ask(4);
    cluster.settle();

    app.crashMaster();
    assertEquals(List.of(1), cluster.settle().slotsByApp());
    assertEquals(2, app.attemptId().getAttemptId());

    app.crashMaster();
    assertEquals(FAILED, app.state());
    assertIdle(10);
  }

  @Test
  public void keptContainersPassToTheNextAttempt() {
    cluster.start().addNode(10);
    MockApp app = cluster.application("ana", "etl").masterGb(1).keepContainers().submit().ask(4);
    cluster.settle();
    app.crashMaster();
    assertEquals(4 * 1024, cluster.queue("etl").getQueueStatistics().getAllocatedMemoryMB());

    assertEquals(List.of(5), cluster.settle().slotsByApp());
    assertEquals(4, app.containers().size());
    app.finish(1).release(1).ask(1);
    assertEquals(List.of(4), cluster.settle().slotsByApp());

    app.succeed();
    assertIdle(10);
  }

  @Test
  public void aKeptContainerMayEndBeforeTheNextMasterRuns() {
    MockNode node = cluster.start().addNode(10);
    MockApp app = cluster.application("ana", "etl").masterGb(1).keepContainers().submit().ask(2);
    cluster.settle();
    ContainerId kept = app.containers().get(0).getId();
    app.crashMaster();
    node.finish(kept, 0);
    assertEquals(List.of(2), cluster.settle().slotsByApp());

    app.kill();
    assertIdle(10);
  }

  @Test
  public void aReleasedContainerHoldsItsNodeUntilItIsGone() {
    MockNode node = cluster.start().addNode(2);
    MockApp ana = cluster.submit("ana", "etl").ask(2);
    MockApp bo = cluster.settle().submit("bo", "etl").ask(2);

    ana.release(2);
    node.heartbeat();
    assertEquals(List.of(0, 0, 2), List.of(ana.slots(), bo.slots(), node.slots()));
    node.heartbeat();
    assertEquals(2, bo.slots());
  }

  @Test
  public void aLostNodeTakesItsContainersWithIt() {
    MockNode doomed = cluster.start().addNodes(2, 4).get(0);
    MockApp app = cluster.submit("ana", "etl").ask(8);
    cluster.settle();

    doomed.lose();
    assertEquals(List.of(4), cluster.settle().slotsByApp());
    assertEquals(Collections.nCopies(4, ContainerExitStatus.ABORTED), exits(app));
    assertEquals(1, cluster.queue("etl").getCurrentCapacity(), 1e-6);

    doomed.register();
    app.ask(4);
    assertEquals(List.of(8), cluster.settle().slotsByApp());
    app.kill();
    assertIdle(8);
  }

  @Test
  public void anUnhealthyNodeIsUsedAgainOnceItRecovers() {
    MockNode node = cluster.start().addNode(4);
    node.healthy(false);
    cluster.submit("ana", "etl").ask(4);
    assertEquals(List.of(0), cluster.settle().slotsByApp());

    node.healthy(true);
    assertEquals(List.of(4), cluster.settle().slotsByApp());
  }

  @Test
  public void aContainerLostBeforeItsMasterSawItIsPlacedAgain() {
    MockNode doomed = cluster.start().addNode(4);
    MockApp app = cluster.submit("ana", "etl").ask(1);
    doomed.heartbeat();
    assertEquals(1, app.slots());

    doomed.lose();
    cluster.addNode(4);
    assertEquals(List.of(1), cluster.settle().slotsByApp());
  }

  @Test
  public void aContainerThatIsNeverLaunchedExpires() {
    MockNode node = cluster.start().addNode(4);
    MockApp app = cluster.submit("ana", "etl").launchNothing().ask(1);
    cluster.settle().send(new ContainerExpiredSchedulerEvent(app.containers().get(0).getId()));
    assertEquals(0, node.slots());

    cluster.settle();
    assertEquals(List.of(ContainerExitStatus.ABORTED), exits(app));
  }

  @Test
  public void lateAndRepeatedEventsChangeNothing() {
    MockNode gone = cluster.start().addNode(4);
    MockApp ended = cluster.submit("ana", "etl").ask(2);
    cluster.settle();
    Container container = ended.containers().get(0);
    RMContainer rmContainer = cluster.scheduler().getRMContainer(container.getId());
    RMNode rmNode = cluster.rm().getRMContext().getRMNodes().get(gone.id());
    ApplicationAttemptId attempt = ended.attemptId();
    ended.kill();
    gone.lose();
    cluster.addNode(4);
    MockApp bystander = cluster.submit("bo", "etl").ask(3);
    cluster.settle();

    cluster.send(new ContainerExpiredSchedulerEvent(container.getId()));
    cluster.send(new ReleaseContainerEvent(rmContainer));
    cluster.send(
        new ContainerPreemptEvent(
            attempt, rmContainer, SchedulerEventType.MARK_CONTAINER_FOR_PREEMPTION));
    cluster.send(
        new ContainerPreemptEvent(
            attempt, rmContainer, SchedulerEventType.MARK_CONTAINER_FOR_KILLABLE));
    cluster.send(new AppAttemptRemovedSchedulerEvent(attempt, RMAppAttemptState.KILLED, false));
    cluster.send(new AppRemovedSchedulerEvent(ended.id(), RMAppState.KILLED));
    cluster.send(new NodeUpdateSchedulerEvent(rmNode));
    cluster.send(
        new NodeResourceUpdateSchedulerEvent(
            rmNode, ResourceOption.newInstance(MockCluster.slots(9), -1)));
    cluster.send(new NodeLabelsUpdateSchedulerEvent(Map.of(gone.id(), Set.of())));
    cluster.send(new NodeRemovedSchedulerEvent(rmNode));

    assertNull(gone.report());
    assertEquals(List.of(0, 3), cluster.settle().slotsByApp());
    assertEquals(1, cluster.queue("etl").getQueueStatistics().getNumAppsKilled());
    bystander.kill();
    assertIdle(4);
  }

  @Test
  public void aContainerReleasedTwiceIsFreedOnce() {
    cluster.start().addNode(4);
    MockApp app = cluster.submit("ana", "etl").ask(3);
    cluster.settle();
    List<Container> one = app.containers().subList(0, 1);
    app.release(one).release(one);
    assertEquals(2, cluster.settle().nodes().get(0).slots());
    assertEquals(2, cluster.queue("etl").getQueueStatistics().getAllocatedContainers());
  }

  @Test
  public void anEmptyClusterHoldsApplicationsUntilANodeComes() {
    cluster.start();
    MockApp app = managed().ask(2);
    MockApp unmanaged = cluster.submit("bo", "etl").ask(1);
    assertEquals(0, unmanaged.headroom());
    assertEquals(0, app.report().getApplicationResourceUsageReport().getQueueUsagePercentage(), 0);
    assertSane(cluster.queue("root"));

    MockNode node = cluster.addNode(4);
    assertEquals(List.of(3, 1), cluster.settle().slotsByApp());

    node.lose();
    assertSane(cluster.settle().queue("root"));
    app.kill();
    unmanaged.kill();
    assertIdle(0);
  }

  @Test
  public void aNodeThatShrinksBelowWhatItHoldsTakesNothingUntilItHasRoom() {
    MockNode node = cluster.start().addNode(8);
    MockApp app = cluster.submit("ana", "etl").ask(20);
    cluster.settle();

    node.resize(3);
    assertEquals(List.of(8), cluster.settle().slotsByApp());
    assertEquals(0, app.headroom());
    assertSane(cluster.queue("root"));

    app.finish(4);
    assertEquals(List.of(4), cluster.settle().slotsByApp());
    app.finish(4);
    assertEquals(List.of(3), cluster.settle().slotsByApp());
    app.kill();
    assertIdle(3);
  }

  @Test
  public void dozensOfSiblingsWithAndWithoutAGuaranteeShareTheCluster() {
    cluster.queues().removeQueue("root.eng");
    for (int i = 0; i < 40; i++) {
      cluster
          .queues()
          .queue("root.q" + i, i % 2 == 0 ? 5 : 0)
          .set("root.q" + i + ".maximum-applications", 9);
    }
    cluster.start().addNodes(6, 10);
    for (int i = 0; i < 40; i++) {
      cluster.submit("user" + i, "q" + i).ask(i % 2 == 0 ? 2 : 10);
    }
    List<Integer> slots = cluster.settle().slotsByApp();
    for (int i = 0; i < 40; i++) {
      assertEquals("q" + i, i % 2 == 0 ? 2 : 1, (int) slots.get(i));
    }
    assertSane(cluster.queue("root"));

    cluster.apps().forEach(MockApp::kill);
    assertIdle(60);
  }

  private MockApp managed() {
    return cluster.application("ana", "etl").masterGb(1).submit();
  }

  private static List<Integer> exits(MockApp app) {
    return app.completed().stream().map(ContainerStatus::getExitStatus).toList();
  }

  private void assertIdle(int clusterSlots) {
    assertEmpty(cluster.settle().queue("root"));
    QueueMetrics root = cluster.scheduler().getRootQueueMetrics();
    assertEquals(clusterSlots * 1024L, root.getAvailableMB());
    assertEquals(root.getAggregateAllocatedContainers(), root.getAggegatedReleasedContainers());
    cluster.nodes().forEach(node -> assertEquals(node.host(), 0, node.slots()));
  }

  private static void assertEmpty(QueueInfo queue) {
    assertEquals(queue.getQueueName(), 0, queue.getCurrentCapacity(), 0);
    load(queue)
        .forEach(
            (name, figure) -> assertEquals(queue.getQueueName() + " " + name, 0, (long) figure));
    queue.getChildQueues().forEach(LifecycleTest::assertEmpty);
  }

  private static void assertSane(QueueInfo queue) {
    String name = queue.getQueueName();
    assertTrue(name, Float.isFinite(queue.getCurrentCapacity()) && queue.getCurrentCapacity() >= 0);
    assertTrue(name, queue.getQueueStatistics().getAvailableMemoryMB() >= 0);
    load(queue).forEach((figure, value) -> assertTrue(name + " " + figure, value >= 0));
    queue.getChildQueues().forEach(LifecycleTest::assertSane);
  }

  private static Map<String, Long> load(QueueInfo queue) {
    QueueStatistics figures = queue.getQueueStatistics();
    return Map.of(
        "running applications", figures.getNumAppsRunning(),
        "pending applications", figures.getNumAppsPending(),
        "active users", figures.getNumActiveUsers(),
        "allocated MB", figures.getAllocatedMemoryMB(),
        "allocated containers", figures.getAllocatedContainers(),
        "pending MB", figures.getPendingMemoryMB(),
        "pending containers", figures.getPendingContainers(),
        "reserved MB", figures.getReservedMemoryMB());
  }
}
