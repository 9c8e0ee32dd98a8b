package io.rebound.yarn;

import static io.rebound.testing.Ask.containers;
import static org.apache.hadoop.yarn.api.resource.PlacementConstraints.NODE;
import static org.apache.hadoop.yarn.api.resource.PlacementConstraints.PlacementTargets.nodeAttribute;
import static org.apache.hadoop.yarn.api.resource.PlacementConstraints.PlacementTargets.nodePartition;
import static org.apache.hadoop.yarn.api.resource.PlacementConstraints.targetIn;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertNull;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;

import io.rebound.testing.MockApp;
import io.rebound.testing.MockCluster;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;
import org.apache.hadoop.yarn.api.records.Container;
import org.apache.hadoop.yarn.api.records.ContainerUpdateType;
import org.apache.hadoop.yarn.api.records.ExecutionType;
import org.apache.hadoop.yarn.api.records.ExecutionTypeRequest;
import org.apache.hadoop.yarn.api.records.Priority;
import org.apache.hadoop.yarn.api.records.ResourceRequest;
import org.apache.hadoop.yarn.api.records.ResourceSizing;
import org.apache.hadoop.yarn.api.records.SchedulingRequest;
import org.apache.hadoop.yarn.api.records.UpdateContainerRequest;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.junit.Before;
import org.junit.Test;

/** What YARN lets through from a faulty master harms neither the books nor its neighbours. */
public class OddCallsTest extends AuditedStory {
  private MockApp app;

  @Before
  public void oneNode() {
    twoHalves();
    cluster.site(YarnConfiguration.RM_PLACEMENT_CONSTRAINTS_HANDLER, "scheduler");
    cluster.start().addNode(4);
    app = cluster.application("ana", "a").keepContainers().submit();
  }

  @Test
  public void aDecreaseCannotEnlargeAContainer() {
    app.ask(4);
    cluster.settle();
    Container container = app.containers().get(0);

    assertRefused(
        "DECREASE_ASKS_FOR_MORE",
        app,
        UpdateContainerRequest.newInstance(
            container.getVersion(),
            container.getId(),
            ContainerUpdateType.DECREASE_RESOURCE,
            MockCluster.slots(4),
            null));
    assertLoad("a", 4, 0, 0);
  }

  @Test
  public void aMasterCannotReleaseAnotherApplicationsContainer() {
    MockApp other = running("bo", "b", 2);
    app.release(other.containers());
    assertEquals(2, other.slots());
  }

  @Test
  public void aConstrainedAskForLessThanNothingIsForNothing() {
    ask(constrained(1, -5));
    assertLoad("a", 0, 0, 0);
  }

  @Test
  public void aConstrainedAskThatYarnRefusesSaysWhyAndSparesTheOthers() {
    SchedulingRequest sound = constrained(1, 2);
    SchedulingRequest opportunistic = constrained(2, 1);
    opportunistic.setExecutionType(ExecutionTypeRequest.newInstance(ExecutionType.OPPORTUNISTIC));

    assertFails("Only GUARANTEED", () -> ask(sound, opportunistic));
    cluster.settle();
    assertEquals(2, app.slots());
  }

  @Test
  public void aLabelThatTheClusterLacksIsRefusedAndLeavesNoTrace() {
    SchedulingRequest ask = constrained(1, 1);
    ask.setPlacementConstraint(targetIn(NODE, nodePartition("gpu\n")).build());

    assertFails("the cluster has no node label", () -> ask(ask));
    int partitions = ((ReboundScheduler) cluster.scheduler()).read(c -> c.partitions().size());
    assertEquals(1, partitions);
    assertNull(DefaultMetricsSystem.instance().getSource("PartitionQueueMetrics,partition=gpu%0A"));
  }

  @Test
  public void aConstraintThatYarnCannotEvaluateIsRejected() {
    cluster.expectError("NoSuchElementException");
    SchedulingRequest ask = constrained(1, 1);
    ask.setPlacementConstraint(targetIn(NODE, nodeAttribute("os")).build());
    ask(ask);

    cluster.rounds(YarnConfiguration.DEFAULT_RM_PLACEMENT_CONSTRAINTS_RETRY_ATTEMPTS);
    assertEquals(1, app.lastResponse().getRejectedSchedulingRequests().size());
  }

  @Test
  public void anAskWithoutAPriorityOrAPlaceIsRefusedWhole() {
    ResourceRequest sound = containers(1).requests(1, 1).get(0);
    ResourceRequest noPriority = ResourceRequest.clone(sound);
    noPriority.setPriority(null);
    ResourceRequest noPlace = ResourceRequest.clone(sound);
    noPlace.setResourceName(null);

    for (ResourceRequest faulty : List.of(noPriority, noPlace)) {
      assertFails(
          "needs a priority and a resource name",
          () -> app.allocate(request -> request.setAskList(List.of(sound, faulty))));
      assertLoad("a", 0, 0, 0);
    }
  }

  @Test
  public void asksForEverythingOverflowNoFigure() {
    for (int i = 0; i < 3; i++) {
      app.ask(Integer.MAX_VALUE);
    }

    assertEquals(
        Integer.MAX_VALUE, cluster.queue("root").getQueueStatistics().getPendingContainers());
    assertEquals(Integer.MAX_VALUE, cluster.queue("root").getQueueStatistics().getPendingVCores());
    assertEquals(Integer.MAX_VALUE, metric("QueueMetrics,q0=root", "PendingVCores"));
  }

  private void ask(SchedulingRequest... asks) {
    app.allocate(request -> request.setSchedulingRequests(List.of(asks)));
  }

  private static SchedulingRequest constrained(long id, int count) {
    return SchedulingRequest.newBuilder()
        .allocationRequestId(id)
        .priority(Priority.newInstance(1))
        .executionType(ExecutionTypeRequest.newInstance(ExecutionType.GUARANTEED))
        .allocationTags(Set.of())
        .resourceSizing(ResourceSizing.newInstance(count, MockCluster.slots(1)))
        .build();
  }

  private static void assertFails(String reason, Runnable call) {
    String message = String.valueOf(assertThrows(RuntimeException.class, call::run).getMessage());
    assertTrue(message, message.contains(reason));
  }
}
