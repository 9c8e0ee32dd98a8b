package io.rebound.yarn;

import static org.apache.hadoop.yarn.api.resource.PlacementConstraints.NODE;
import static org.apache.hadoop.yarn.api.resource.PlacementConstraints.PlacementTargets.allocationTag;
import static org.apache.hadoop.yarn.api.resource.PlacementConstraints.targetCardinality;
import static org.apache.hadoop.yarn.api.resource.PlacementConstraints.targetIn;
import static org.apache.hadoop.yarn.api.resource.PlacementConstraints.targetNotIn;
import static org.junit.Assert.assertEquals;

import io.rebound.testing.MockApp;
import io.rebound.testing.MockCluster;
import io.rebound.testing.MockNode;
import io.rebound.testing.mini.Wait;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.yarn.api.records.ExecutionType;
import org.apache.hadoop.yarn.api.records.ExecutionTypeRequest;
import org.apache.hadoop.yarn.api.records.Priority;
import org.apache.hadoop.yarn.api.records.RejectedSchedulingRequest;
import org.apache.hadoop.yarn.api.records.ResourceSizing;
import org.apache.hadoop.yarn.api.records.SchedulingRequest;
import org.apache.hadoop.yarn.api.resource.PlacementConstraint;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.junit.Before;
import org.junit.Test;
import org.junit.runner.RunWith;
import org.junit.runners.Parameterized;

/** Placement constraints and allocation tags hold under either of YARN's handlers. */
@RunWith(Parameterized.class)
public class ConstraintsTest extends AuditedStory {
  private static final PlacementConstraint APART = targetNotIn(NODE, allocationTag("db")).build();

  private final String handler;
  private final List<RejectedSchedulingRequest> rejected = new ArrayList<>();
  private MockApp app;
  private long lastRequestId = 100;

  public ConstraintsTest(String handler) {
    this.handler = handler;
  }

  @Parameterized.Parameters(name = "{0}")
  public static List<String> handlers() {
    return List.of("scheduler", "placement-processor");
  }

  @Before
  public void threeNodes() {
    twoHalves();
    cluster.queues().set("root.b.maximum-capacity", 50);
    cluster.site(YarnConfiguration.RM_PLACEMENT_CONSTRAINTS_HANDLER, handler);
    cluster.start().addNodes(3, 4);
    app = cluster.submit("ana", "a");
  }

  @Test
  public void containersThatMustKeepApartGetANodeEach() throws Exception {
    ask(4, "db", APART);
    awaitAnswer(3);
    assertEquals(List.of(1, 1, 1), slotsByNode());
    app.containers().forEach(each -> assertEquals(Set.of("db"), each.getAllocationTags()));
  }

  @Test
  public void containersGoWhereTheTagTheyWantIs() throws Exception {
    ask(1, "db", APART);
    await(1);
    ask(3, "cache", targetIn(NODE, allocationTag("db")).build());
    await(4);
    assertEquals(List.of(0, 0, 4), slotsByNode().stream().sorted().toList());
    assertLoad("a", 4, 0, 0);
  }

  @Test
  public void noNodeTakesMoreThanTheCardinality() throws Exception {
    ask(7, "db", targetCardinality(NODE, 0, 1, allocationTag("db")).build());
    awaitAnswer(6);
    assertEquals(List.of(2, 2, 2), slotsByNode());
  }

  @Test
  public void aTagGoesWithItsContainer() throws Exception {
    ask(3, "db", APART);
    await(3);
    app.finish(1);
    cluster.settle();
    ask(1, "db", APART);
    await(3);
    assertEquals(List.of(1, 1, 1), slotsByNode());
  }

  @Test
  public void tagsOutliveARestart() throws Exception {
    ask(2, "db", APART);
    await(2);
    cluster.restart();
    ask(2, "db", APART);
    awaitAnswer(3);
    assertEquals(List.of(1, 1, 1), slotsByNode());
  }

  @Test
  public void aQueuesMaximumHolds() throws Exception {
    app.moveTo("b");
    ask(7, "web", APART);
    awaitAnswer(6);
    assertEquals(6, app.slots());
  }

  private void ask(int count, String tag, PlacementConstraint constraint) {
    SchedulingRequest ask =
        SchedulingRequest.newBuilder()
            .allocationRequestId(++lastRequestId)
            .priority(Priority.newInstance(1))
            .executionType(ExecutionTypeRequest.newInstance(ExecutionType.GUARANTEED))
            .allocationTags(Set.of(tag))
            .resourceSizing(ResourceSizing.newInstance(count, MockCluster.slots(1)))
            .placementConstraintExpression(constraint)
            .build();
    rejected.addAll(
        app.allocate(request -> request.setSchedulingRequests(List.of(ask)))
            .getRejectedSchedulingRequests());
  }

  /** The processor places on threads of its own. */
  private void await(int containers) throws Exception {
    Wait.untilEquals("containers", containers, () -> heartbeats().containers().size());
  }

  /**
   * Waits for all containers but one, which the scheduler holds on to and the processor rejects.
   */
  private void awaitAnswer(int containers) throws Exception {
    boolean rejects = !handler.equals("scheduler");
    Wait.until(
        "an answer",
        () -> heartbeats().containers().size() >= containers && rejects != rejected.isEmpty());
    assertEquals(containers, app.containers().size());
    assertEquals(
        rejects ? 0 : 1, cluster.queue("root").getQueueStatistics().getPendingContainers());
  }

  private MockApp heartbeats() {
    for (int round = 0; round < 10; round++) {
      cluster.round();
      rejected.addAll(app.lastResponse().getRejectedSchedulingRequests());
    }
    return app;
  }

  private List<Integer> slotsByNode() {
    return cluster.nodes().stream().map(MockNode::slots).toList();
  }
}
