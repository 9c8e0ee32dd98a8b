package io.rebound.yarn;

import static java.util.Objects.requireNonNull;
import static org.junit.Assert.assertEquals;

import io.rebound.testing.MockApp;
import io.rebound.testing.MockCluster;
import io.rebound.testing.QueueFile;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.yarn.api.records.ApplicationTimeoutType;
import org.junit.Before;
import org.junit.Rule;
import org.junit.Test;

/** A queue's priority, and its limits on how long and how many applications run. */
public class QueueRulesTest {
  @Rule public final MockCluster cluster = new MockCluster();
  private final QueueFile file = cluster.queues();

  @Before
  public void queues() {
    file.queue("root.a", 50).queue("root.b", 50).queue("root.a.x", 50).queue("root.a.y", 50);
    file.set("user-limit-factor", -1).set("maximum-am-resource-percent", 1);
  }

  @Test
  public void theHigherPriorityGetsWhatIsLeftOnceBothHaveTheirGuarantee() {
    file.set("root.a.ordering-policy", "priority-utilization").set("root.a.y.priority", 1);
    cluster.start().addNode(20);
    cluster.submit("ana", "x").ask(99);
    cluster.submit("bo", "y").ask(99);

    assertEquals(List.of(5, 15), cluster.settle().slotsByApp());
  }

  @Test
  public void aLifetimeIsTheDefaultOrWhatIsAskedUpToTheMaximum() {
    file.set("root.a.maximum-application-lifetime", 7200)
        .set("root.a.default-application-lifetime", 3600);
    file.set("root.a.y.auto-queue-creation-v2.enabled", true);
    file.set("root.a.y.auto-queue-creation-v2.template.default-application-lifetime", 1800);
    cluster.start();

    assertEquals(3600, lifetime(cluster.submit("ana", "x")));
    assertEquals(5000, lifetime(submitFor(5000, "x")));
    assertEquals(7200, lifetime(submitFor(9000, "x")));
    assertEquals(9000, lifetime(submitFor(9000, "b")));
    assertEquals(1800, lifetime(cluster.submit("ana", "root.a.y.new")));
    assertEquals(Map.of(), cluster.submit("ana", "b").rmApp().getApplicationTimeouts());
  }

  @Test
  public void aParentsParallelLimitHoldsAcrossItsLeavesUntilItIsRaised() {
    file.set("root.a.max-parallel-apps", 1);
    cluster.start().addNode(20);
    MockApp first = submit("ana", "x");
    submit("bo", "y");
    submit("cy", "x");
    submit("dee", "b");
    assertEquals(List.of(1, 0, 0, 1), cluster.settle().slotsByApp());

    first.succeed();
    assertEquals(List.of(0, 1, 0, 1), cluster.settle().slotsByApp());
    file.set("root.a.max-parallel-apps", 2);
    assertEquals(List.of(0, 1, 1, 1), cluster.refreshQueues().settle().slotsByApp());
  }

  @Test
  public void aUsersParallelLimitHoldsAcrossQueues() {
    file.set("user.max-parallel-apps", 1).set("user.bo.max-parallel-apps", 2);
    cluster.start().addNode(20);
    for (String queue : List.of("x", "y", "b")) {
      submit("ana", queue);
      submit("bo", queue);
    }

    assertEquals(Map.of("ana", 1, "bo", 2), cluster.settle().slotsByUser());
  }

  private MockApp submit(String user, String queue) {
    return cluster.application(user, queue).masterGb(1).submit();
  }

  private MockApp submitFor(long seconds, String queue) {
    return cluster
        .application("ana", queue)
        .with(app -> app.setApplicationTimeouts(Map.of(ApplicationTimeoutType.LIFETIME, seconds)))
        .submit();
  }

  /** The ResourceManager kills it at this time. */
  private static long lifetime(MockApp app) {
    long end =
        requireNonNull(app.rmApp().getApplicationTimeouts().get(ApplicationTimeoutType.LIFETIME));
    return (end - app.rmApp().getSubmitTime()) / 1000;
  }
}
