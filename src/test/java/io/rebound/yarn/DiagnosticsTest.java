package io.rebound.yarn;

import static org.apache.hadoop.yarn.api.records.YarnApplicationState.ACCEPTED;
import static org.apache.hadoop.yarn.api.records.YarnApplicationState.RUNNING;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertTrue;

import io.rebound.testing.MockApp;
import io.rebound.testing.MockCluster;
import io.rebound.testing.mini.Wait;
import org.junit.Before;
import org.junit.Rule;
import org.junit.Test;

/** What {@code yarn application -status} says of an application that waits for its master. */
public class DiagnosticsTest {
  private static final String FULL =
      "Waiting: the cluster is full; root.adhoc holds 5 GB above its guarantee; preemption is off";

  @Rule public final MockCluster cluster = new MockCluster();

  private MockApp borrower;

  @Before
  public void anotherQueueFillsTheCluster() {
    cluster
        .queues()
        .queue("root.etl", 50)
        .queue("root.adhoc", 50)
        .set("root.adhoc.user-limit-factor", -1)
        .set("maximum-am-resource-percent", 0.2);
    cluster.start().addNode(10);
    borrower = cluster.submit("bo", "adhoc").ask(10);
    cluster.settle();
  }

  @Test
  public void theReasonComesByItselfAndGoesOnceTheMasterRuns() throws Exception {
    MockApp app = cluster.application("ana", "etl").masterGb(1).submit();
    Wait.until("the reason is given", () -> diagnostics(app).contains(FULL));
    assertEquals(ACCEPTED, app.state());

    borrower.finish(1);
    cluster.settle();
    tick();

    assertEquals(RUNNING, app.state());
    assertEquals("", diagnostics(app));
  }

  @Test
  public void aMasterLimitIsGivenAtOnceAndTheNextReasonATickAfterItIsLifted() {
    cluster.application("ana", "etl").masterGb(1).submit();
    MockApp app = cluster.application("ana", "etl").masterGb(1).submit();
    assertSays(
        app,
        "Waiting: root.etl allows 1 GB for ApplicationMasters; they hold 1 GB, and this one needs 1"
            + " GB (yarn.scheduler.capacity.root.etl.maximum-am-resource-percent = 0.2).");

    cluster.queues().set("maximum-am-resource-percent", 1);
    cluster.refreshQueues();
    tick();

    assertSays(app, "the cluster is full");
    assertFalse(diagnostics(app).contains("ApplicationMasters"));
  }

  /** What the scheduler's timer does every second. */
  private void tick() {
    ((ReboundScheduler) cluster.scheduler()).update();
  }

  private static void assertSays(MockApp app, String expected) {
    assertTrue(diagnostics(app), diagnostics(app).contains(expected));
  }

  private static String diagnostics(MockApp app) {
    return app.report().getDiagnostics();
  }
}
