package io.rebound.yarn;

import static io.rebound.testing.Ask.containers;
import static io.rebound.testing.MockCluster.ABSENT_HOST;
import static io.rebound.testing.MockCluster.ABSENT_RACK;
import static org.junit.Assert.assertEquals;

import io.rebound.testing.MockApp;
import io.rebound.testing.MockCluster;
import io.rebound.testing.MockNode;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.NodeType;
import org.junit.Before;
import org.junit.Rule;
import org.junit.Test;

/** Where containers land, on two racks of three 4-slot nodes. */
public class LocalityTest {
  /** More heartbeats than any delay lasts on six nodes. */
  private static final int LONG_WAIT = 12;

  @Rule public final MockCluster cluster = new MockCluster();

  private MockNode wanted;
  private MockNode sameRack;
  private MockNode otherRack;
  private MockApp app;

  @Before
  public void twoRacks() {
    cluster
        .queues()
        .queue("root.q", 100)
        .set("maximum-am-resource-percent", 1)
        .set("node-locality-delay", 2)
        .set("rack-locality-additional-delay", 2);
    cluster.start();
    for (int i = 0; i < 6; i++) {
      cluster.addNode(4, 1 + i / 3);
    }
    sameRack = cluster.nodes().get(1);
    wanted = cluster.nodes().get(2);
    otherRack = cluster.nodes().get(3);
    app = cluster.submit("ana", "q");
  }

  @Test
  public void aPreferredHostTakesAllThatFitInOneHeartbeat() {
    app.ask(containers(4).onHost(wanted.host()));
    wanted.heartbeat();
    assertEquals(4, wanted.slots());
    assertEquals(4, placed(NodeType.NODE_LOCAL));
  }

  @Test
  public void aStrictAskForAHostGoesNowhereElse() {
    app.ask(containers(6).onHost(wanted.host()).strictly());
    cluster.rounds(LONG_WAIT);
    assertSlots(0, 0, 4, 0, 0, 0);
  }

  @Test
  public void aStrictAskForARackStaysInIt() {
    app.ask(containers(20).onRack(otherRack.rack()).strictly());
    cluster.rounds(LONG_WAIT);
    assertSlots(0, 0, 0, 4, 4, 4);
  }

  @Test
  public void theRackIsTakenOnlyAfterTheDelay() {
    app.ask(containers(1).onHost(wanted.host()));
    heartbeats(sameRack, 2);
    assertEquals(0, app.slots());

    sameRack.heartbeat();
    assertEquals(1, placed(NodeType.RACK_LOCAL));
  }

  @Test
  public void anotherRackIsTakenOnlyAfterTheAdditionalDelay() {
    app.ask(containers(1).onHost(wanted.host()));
    heartbeats(otherRack, 4);
    assertEquals(0, app.slots());

    otherRack.heartbeat();
    assertEquals(1, placed(NodeType.OFF_SWITCH));
  }

  @Test
  public void whatTheHostCannotHoldSpillsOver() {
    app.ask(containers(24).onHost(wanted.host()));
    cluster.rounds(LONG_WAIT);
    assertSlots(4, 4, 4, 4, 4, 4);
  }

  @Test
  public void nobodyWaitsForAHostThatIsNotInTheCluster() {
    app.ask(containers(1).onHost(ABSENT_HOST));
    otherRack.heartbeat();
    assertEquals(1, app.slots());
  }

  @Test
  public void nobodyWaitsForARackThatIsNotInTheCluster() {
    app.ask(containers(1).onRack(ABSENT_RACK));
    otherRack.heartbeat();
    assertEquals(1, app.slots());
  }

  @Test
  public void theWaitForAHostEndsWhenItIsLost() {
    app.ask(containers(1).onHost(wanted.host()));
    sameRack.heartbeat();
    wanted.lose();
    sameRack.heartbeat();
    assertEquals(1, sameRack.slots());
  }

  @Test
  public void aStrictAskIsServedWhenItsHostJoins() {
    MockNode late = cluster.newNode(MockCluster.slots(4), 3);
    app.ask(containers(2).onHost(late.host()).strictly());
    assertEquals(List.of(0), cluster.rounds(LONG_WAIT).slotsByApp());

    late.register().heartbeat();
    assertEquals(2, late.slots());
  }

  @Test
  public void anApplicationThatWaitsForAHostDoesNotHoldUpAnother() {
    app.ask(containers(1).onHost(wanted.host()));
    MockApp other = cluster.submit("bo", "q").ask(1);
    otherRack.heartbeat();
    assertEquals(List.of(0, 1), List.of(app.slots(), other.slots()));
  }

  @Test
  public void blacklistedHostsAndRacksAreAvoidedUntilTheyAreTakenOffTheList() {
    app.blacklist(wanted.host(), otherRack.rack()).ask(24);
    cluster.settle();
    assertSlots(4, 4, 0, 0, 0, 0);

    app.unblacklist(otherRack.rack());
    cluster.settle();
    assertSlots(4, 4, 0, 4, 4, 4);
  }

  @Test
  public void aBlacklistBindsOnlyItsOwnApplication() {
    app.blacklist(wanted.host()).ask(containers(4).onHost(wanted.host()).strictly());
    cluster.submit("bo", "q").ask(containers(2).onHost(wanted.host()).strictly());
    assertEquals(List.of(0, 2), cluster.settle().slotsByApp());
  }

  private static void heartbeats(MockNode node, int count) {
    for (int i = 0; i < count; i++) {
      node.heartbeat();
    }
  }

  /** The attempt's own count of containers by where they landed, as its web page shows it. */
  private int placed(NodeType where) {
    var metrics = app.rmApp().getCurrentAppAttempt().getRMAppAttemptMetrics();
    return IntStream.of(metrics.getLocalityStatistics()[where.getIndex()]).sum();
  }

  private void assertSlots(Integer... slots) {
    assertEquals(List.of(slots), cluster.nodes().stream().map(MockNode::slots).toList());
  }
}
