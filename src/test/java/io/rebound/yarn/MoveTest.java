package io.rebound.yarn;

import static io.rebound.testing.Ask.containers;
import static java.util.Objects.requireNonNull;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;

import io.rebound.testing.MockApp;
import io.rebound.testing.Refusal;
import java.util.List;
import org.apache.hadoop.yarn.api.protocolrecords.MoveApplicationAcrossQueuesRequest;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.QueueStatistics;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.event.SchedulerEvent;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.event.SchedulerEventType;
import org.junit.Before;
import org.junit.Test;

/** An application moves between queues whole, or not at all. */
public class MoveTest extends AuditedStory {
  @Before
  public void queues() {
    twoHalves();
  }

  @Test
  public void containersAsksAndCountsGoWithTheApplication() {
    MockApp app = holdingFourAndWantingTwo();
    app.moveTo("b");
    assertEquals("root.b", app.report().getQueue());
    assertLoad("a", 0, 0, 0);
    assertLoad("b", 4, 2, 0);
    assertLoad("root", 4, 2, 0);
    assertEquals(List.of(0L, 1L), List.of(applicationsIn("a"), applicationsIn("b")));
    assertEquals(List.of(app.attemptId()), cluster.scheduler().getAppsInQueue("b"));

    cluster.settle();
    assertLoad("b", 6, 0, 0);
    app.succeed();
    cluster.settle();
    assertLoad("root", 0, 0, 0);
    assertEquals(0, applicationsIn("b"));
  }

  @Test
  public void movingToItsOwnQueueChangesNothing() {
    cluster.queues().set("root.a.maximum-applications", 1);
    holdingFourAndWantingTwo().moveTo("root.a");
    assertLoad("a", 4, 2, 0);
    assertEquals(1, applicationsIn("a"));
  }

  @Test
  public void itKeepsWhatItHoldsAboveTheNewMaximumAndGetsNoMore() {
    cluster.queues().queue("root.a", 80).queue("root.b", 20).set("root.b.maximum-capacity", 20);
    MockApp app = holdingFourAndWantingTwo();
    app.moveTo("b");
    assertEquals(0, app.headroom());
    cluster.settle();
    assertLoad("b", 4, 2, 0);
  }

  @Test
  public void itMovesBeforeItsFirstAttempt() {
    cluster.start().addNode(10);
    moveBeforeTheNextAttempt();
    MockApp app = cluster.application("ana", "a").masterGb(1).submit().ask(2);
    cluster.settle();
    assertEquals("root.b", app.report().getQueue());
    assertLoad("b", 3, 0, 0);
    assertEquals(List.of(0L, 1L), List.of(applicationsIn("a"), applicationsIn("b")));
  }

  @Test
  public void itMovesBetweenAttemptsWithTheContainersThatItKeeps() {
    cluster.start().addNode(10);
    MockApp app = cluster.application("ana", "a").masterGb(1).keepContainers().submit().ask(3);
    cluster.settle();
    moveBeforeTheNextAttempt();
    app.crashMaster();
    cluster.settle();
    assertEquals(2, app.attemptId().getAttemptId());
    assertLoad("a", 0, 0, 0);
    assertLoad("b", 4, 0, 0);
    assertEquals(List.of(0L, 1L), List.of(applicationsIn("a"), applicationsIn("b")));
    app.kill();
    cluster.settle();
    assertLoad("b", 0, 0, 0);
  }

  @Test
  public void itMovesWhileItHoldsAReservation() {
    MockApp large = reservingEightSlots();
    MockApp small = cluster.apps().get(0);
    small.moveTo("b");
    large.moveTo("a");
    cluster.settle();
    assertLoad("a", 0, 8, 8);
    assertLoad("b", 7, 3, 0);
    small.finish(5);
    assertEquals(List.of(2, 8), cluster.settle().slotsByApp());
  }

  @Test
  public void aMasterThatWaitsOnTheLimitStartsInAQueueWithRoom() {
    MockApp waiting = behindAnotherMaster();
    waiting.moveTo("b");
    assertEquals(List.of(1, 1), cluster.settle().slotsByApp());
  }

  @Test
  public void aMasterThatMovesOutLetsTheNextOneStart() {
    behindAnotherMaster();
    cluster.apps().get(0).moveTo("b");
    assertEquals(List.of(1, 1), cluster.settle().slotsByApp());
  }

  @Test
  public void aMoveThatIsRefusedChangesNothing() {
    cluster
        .queues()
        .queue("root.stopped", 0)
        .set("root.stopped.state", "STOPPED")
        .set("root.b.maximum-applications", 1);
    MockApp app = holdingFourAndWantingTwo();
    cluster.submit("bo", "b");
    assertStays(app, "nowhere", "unknown queue");
    assertStays(app, "root", "root is a parent");
    assertStays(app, "stopped", "root.stopped is STOPPED");
    assertStays(app, "b", "root.b.maximum-applications");
    assertLoad("a", 4, 2, 0);
    assertEquals("root.a", cluster.restart().apps().get(0).report().getQueue());
  }

  @Test
  public void itDoesNotMoveToAQueueThatMayNotUseItsLabel() {
    cluster.queues().set("root.b.accessible-node-labels", " ");
    startWithGpuNode();
    MockApp app = cluster.submit("ana", "a").ask(containers(2).label("gpu"));
    cluster.settle();
    assertStays(app, "b", "[gpu]");
    cluster.restart();
    assertStays(app, "b", "[gpu]");
  }

  @Test
  public void itDoesNotMoveToAQueueThatItsUserMayNotSubmitTo() {
    cluster
        .site(YarnConfiguration.YARN_ACL_ENABLE, true)
        .site(YarnConfiguration.YARN_ADMIN_ACL, "admin");
    cluster
        .queues()
        .set("root.acl_submit_applications", " ")
        .set("root.acl_administer_queue", " ")
        .set("root.a.acl_submit_applications", "ana");
    assertStays(holdingFourAndWantingTwo(), "b", "cannot submit");
  }

  private MockApp holdingFourAndWantingTwo() {
    cluster.start().addNode(10);
    return running("ana", "a", 4).ask(2);
  }

  private MockApp behindAnotherMaster() {
    cluster.queues().set("maximum-am-resource-percent", 0.1);
    cluster.start().addNode(10);
    cluster.application("ana", "a").masterGb(1).submit();
    MockApp waiting = cluster.application("ana", "a").masterGb(1).submit();
    assertEquals(List.of(1, 0), cluster.settle().slotsByApp());
    return waiting;
  }

  /** Has a client move the only application to b just before the scheduler hears of it. */
  private void moveBeforeTheNextAttempt() {
    cluster.deliverWith(
        events -> {
          for (SchedulerEvent event : events) {
            if (event.getType() == SchedulerEventType.APP_ATTEMPT_ADDED) {
              ApplicationId id = cluster.rm().getRMContext().getRMApps().keySet().iterator().next();
              try {
                cluster
                    .client()
                    .moveApplicationAcrossQueues(
                        MoveApplicationAcrossQueuesRequest.newInstance(id, "b"));
              } catch (YarnException e) {
                throw new AssertionError(e);
              }
            }
            cluster.scheduler().handle(event);
          }
        });
  }

  private long applicationsIn(String queue) {
    QueueStatistics figures = cluster.queue(queue).getQueueStatistics();
    return figures.getNumAppsRunning() + figures.getNumAppsPending();
  }

  private static void assertStays(MockApp app, String queue, String reason) {
    String message =
        requireNonNull(assertThrows(Refusal.class, () -> app.moveTo(queue)).getMessage());
    assertTrue(message, message.contains(reason));
    assertEquals("root.a", app.report().getQueue());
  }
}
