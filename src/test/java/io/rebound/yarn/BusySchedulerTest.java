package io.rebound.yarn;

import static io.rebound.testing.Ask.containers;
import static org.junit.Assert.assertEquals;

import io.rebound.testing.Ask;
import io.rebound.testing.MockApp;
import io.rebound.testing.MockCluster;
import io.rebound.testing.MockNode;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.Before;
import org.junit.Test;

/** A master that calls while someone else holds the scheduler's lock. */
public class BusySchedulerTest extends AuditedStory {
  private static final long ASK_ID = 7;

  private MockNode node;
  private MockApp app;

  @Before
  public void startWithTwoRunningAndThreeWanted() {
    twoHalves();
    cluster.queues().set("root.accessible-node-labels.gpu.capacity", 100);
    cluster.queues().set("root.a.accessible-node-labels.gpu.capacity", 100);
    node = cluster.start().addLabel("gpu", true).addNode(10);
    app = running("ana", "a", 2);
    restate(containers(1).label("gpu"), 1);
    restate(containers(1), 3);
  }

  @Test
  public void isAnsweredAtOnceAndItsAsksShowInTheQueue() {
    whileBusy(
        () -> {
          meanwhile(app, containers(1), 5);
          assertEquals(8, MockCluster.inSlots(app.lastResponse().getAvailableResources()));
          assertLoad("a", 2, 5, 0);
        });
    node.heartbeat();
    assertEquals(7, app.slots());
  }

  @Test
  public void getsNothingThatItWithdrewDuringTheHeartbeat() {
    restateDuringAHeartbeat(containers(1), 0);
    assertLoad("a", 2, 0, 0);
  }

  @Test
  public void getsNoMoreThanItStillWants() {
    restateDuringAHeartbeat(containers(1), 1);
    assertLoad("a", 3, 0, 0);
  }

  @Test
  public void getsTheSizeThatItWantsNow() {
    restateDuringAHeartbeat(containers(1).gb(3), 1);
    assertLoad("a", 5, 0, 0);
  }

  @Test
  public void getsNoNodeThatItHasRuledOut() {
    restateDuringAHeartbeat(containers(1).onRack(MockCluster.ABSENT_RACK).strictly(), 3);
    assertLoad("a", 2, 3, 0);
  }

  @Test
  public void getsNoNodeOfThePartitionThatItHasLeft() {
    restateDuringAHeartbeat(containers(1).label("gpu"), 3);
    assertEquals(2, app.slots());
  }

  @Test
  public void keepsItsAsksThroughAMove() {
    MockApp other = running("bo", "b", 1);
    whileBusy(
        () -> {
          meanwhile(other, containers(1), 4);
          other.moveTo("a");
        });
    assertLoad("a", 6, 4, 0);
    assertLoad("b", 0, 0, 0);
    cluster.settle();
    assertEquals(5, other.slots());
  }

  @Test
  public void leavesNoAskBehindWhenItIsKilled() {
    whileBusy(
        () -> {
          meanwhile(app, containers(1), 5);
          app.kill();
        });
    cluster.settle();
    assertLoad("a", 0, 0, 0);
  }

  private void restate(Ask ask, int count) {
    app.allocate(request -> request.setAskList(ask.requests(ASK_ID, count)));
  }

  private void restateDuringAHeartbeat(Ask ask, int count) {
    whileBusy(
        () -> {
          meanwhile(app, ask, count);
          node.heartbeat();
        });
  }

  /** From another thread, which would never return if it waited for the lock. */
  private static void meanwhile(MockApp master, Ask ask, int count) {
    CompletableFuture.runAsync(
            () -> master.sendAllocate(request -> request.setAskList(ask.requests(ASK_ID, count))))
        .orTimeout(1, TimeUnit.MINUTES)
        .join();
  }

  /** The core does not catch up with the masters until the work is done. */
  private void whileBusy(Runnable work) {
    ((ReboundScheduler) cluster.scheduler())
        .read(
            core -> {
              work.run();
              return core;
            });
  }
}
