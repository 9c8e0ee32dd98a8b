package io.rebound.yarn;

import static io.rebound.testing.Ask.containers;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;

import io.rebound.testing.MockApp;
import io.rebound.testing.MockNode;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.api.records.ContainerState;
import org.apache.hadoop.yarn.api.records.QueueState;
import org.apache.hadoop.yarn.api.records.YarnApplicationState;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.api.protocolrecords.NMContainerStatus;
import org.junit.Before;
import org.junit.Test;

/** What Rebound makes of limits, masters and containers that it learns of only after a restart. */
public class RecoveryTest extends AuditedStory {
  @Before
  public void queues() {
    twoHalves();
  }

  @Test
  public void limitsThatHaveSinceBeenLoweredEndNothing() {
    cluster.start().addNode(10);
    for (int i = 0; i < 2; i++) {
      cluster.application("ana", "a").masterGb(1).submit().ask(3);
    }
    cluster.settle();
    cluster
        .queues()
        .set("root.a.state", "STOPPED")
        .set("root.a.maximum-capacity", 50)
        .set("root.a.maximum-applications", 1)
        .set("root.a.max-parallel-apps", 1)
        .set("root.a.maximum-am-resource-percent", 0.1);
    assertEquals(List.of(4, 4), cluster.restart().settle().slotsByApp());
    assertEquals(QueueState.DRAINING, cluster.queue("a").getQueueState());

    cluster.apps().forEach(app -> app.finish(3));
    cluster.apps().get(1).ask(10);
    assertEquals(List.of(1, 4), cluster.settle().slotsByApp());
  }

  @Test
  public void aMasterThatWaitedOnTheLimitStillWaits() {
    cluster.queues().set("maximum-am-resource-percent", 0.1);
    cluster.site(YarnConfiguration.MAX_CLUSTER_LEVEL_APPLICATION_PRIORITY, 9).start().addNode(10);
    MockApp first = cluster.application("ana", "a").masterGb(1).submit();
    cluster.settle().application("ana", "a").masterGb(1).priority(5).submit();
    assertEquals(List.of(1, 0), cluster.restart().settle().slotsByApp());
    first.succeed();
    assertEquals(List.of(0, 1), cluster.settle().slotsByApp());
  }

  @Test
  public void anEarlierMasterThatWaitedDoesNotSlipInBeforeTheOneThatRuns() {
    cluster.queues().set("maximum-am-resource-percent", 0.1);
    cluster.site(YarnConfiguration.MAX_CLUSTER_LEVEL_APPLICATION_PRIORITY, 9).start().addNode(10);
    MockApp first = cluster.application("ana", "a").masterGb(1).submit();
    cluster.settle().application("ana", "a").masterGb(1).submit();
    cluster.application("ana", "a").masterGb(1).priority(5).submit();
    first.succeed();
    assertEquals(List.of(0, 0, 1), cluster.settle().slotsByApp());
    assertEquals(List.of(0, 0, 1), cluster.restart().settle().slotsByApp());
  }

  @Test
  public void containersKeptFromAnEarlierAttemptAreRecovered() {
    cluster.start().addNode(10);
    MockApp app = cluster.application("ana", "a").masterGb(1).keepContainers().submit().ask(3);
    cluster.settle();
    app.crashMaster();
    cluster.settle().restart().settle();
    assertLoad("a", 4, 0, 0);
    assertEquals(1024, metric("QueueMetrics,q0=root,q1=a", "UsedAMResourceMB"));
    assertEquals(1, cluster.queue("a").getQueueStatistics().getNumAppsRunning());
  }

  @Test
  public void aContainerThatEndedMeanwhileIsNotCharged() {
    MockNode node = cluster.start().addNode(10);
    MockApp app = running("ana", "a", 3);
    ContainerId ended = app.containers().get(0).getId();
    node.onRegistration(
        request -> {
          List<NMContainerStatus> statuses = request.getNMContainerStatuses();
          statuses.get(0).setContainerState(ContainerState.COMPLETE);
          node.finish(ended, 0);
        });
    cluster.restart();
    assertLoad("a", 2, 0, 0);
    cluster.settle();
    assertEquals(2, app.containers().size());
  }

  @Test
  public void aContainerReleasedBeforeItsNodeIsBackEndsThen() {
    MockNode node = cluster.start().addNode(10);
    MockApp app = running("ana", "a", 3);
    cluster.stop().start().round();
    app.release(1);
    node.register();
    cluster.settle();
    assertLoad("a", 2, 0, 0);
    assertEquals(2, node.slots());
  }

  @Test
  public void aResizedContainerComesBackAtItsNewSize() {
    cluster.site(YarnConfiguration.RM_AUTO_UPDATE_CONTAINERS, true).start().addNode(10);
    MockApp app = running("ana", "a", 1);
    resize(app, app.containers().get(0), 4);
    cluster.settle().restart();
    assertLoad("a", 4, 0, 0);
  }

  @Test
  public void containersOnALabelledNodeComeBackInTheirPartition() {
    MockNode node = startWithGpuNode();
    cluster.submit("ana", "a").ask(containers(3).label("gpu"));
    cluster.settle().restart();
    node.label("gpu");
    assertEquals(3072, metric("PartitionQueueMetrics,partition=gpu,q0=root,q1=a", "AllocatedMB"));
    assertLoad("a", 0, 0, 0);
  }

  @Test
  public void nothingIsPlacedOrPreemptedWhileNodesHaveTimeToReportBack() {
    cluster.site(YarnConfiguration.RM_SCHEDULER_ENABLE_MONITORS, true).start().addNode(10);
    MockApp holder = running("ana", "a", 9);
    cluster.submit("bo", "b").ask(5);
    cluster
        .site(YarnConfiguration.RM_WORK_PRESERVING_RECOVERY_SCHEDULING_WAIT_MS, 3_600_000)
        .restart();
    passSeconds(21);
    assertEquals(List.of(9, 0), cluster.slotsByApp());
    assertEquals(Set.of(), warnings(holder));
  }

  @Test
  public void aRecoveredMasterIsStillPreemptedLast() {
    cluster.site(YarnConfiguration.RM_SCHEDULER_ENABLE_MONITORS, true).start().addNode(2);
    MockApp holder =
        cluster.application("ana", "a").masterGb(1).submit().ask(containers(1).priority(-1));
    cluster.settle().restart().submit("bo", "b").ask(1);
    ContainerId task = holder.containers().get(0).getId();
    passSeconds(21);
    assertEquals(Set.of(task), preempted(holder));
  }

  @Test
  public void withFailFastAMissingQueueStopsTheStart() {
    cluster.start().submit("ana", "b");
    cluster.stop().queues().removeQueue("root.b").queue("root.a", 100);
    cluster.site("yarn.scheduler.capacity.application.fail-fast", true);
    String why = assertThrows(RuntimeException.class, cluster::start).toString();
    assertTrue(why, why.contains("root.b no longer exists"));

    cluster.queues().queue("root.a", 50).queue("root.b", 50);
    assertEquals(YarnApplicationState.RUNNING, cluster.start().round().apps().get(0).state());
  }
}
