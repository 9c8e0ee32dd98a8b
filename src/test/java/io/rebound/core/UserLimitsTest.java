package io.rebound.core;

import static io.rebound.core.Queues.queue;
import static io.rebound.core.Queues.root;
import static io.rebound.core.Story.slotsOf;
import static org.junit.Assert.assertEquals;

import io.rebound.core.Story.Job;
import java.util.List;
import org.junit.Test;

/** The minimum, the share, lending and the cap. */
public class UserLimitsTest {
  private static Story atTwentyFivePercent(int nodes, int slotsEach) {
    return new Story(
            root(
                queue("q", 100).minimumUserLimitPercent(25).userLimitFactor(1).masterFraction(0.1)))
        .nodes(nodes, slotsEach);
  }

  @Test
  public void limitsExpandBackAsJobsFinish() {
    Story story = atTwentyFivePercent(10, 10);
    Job j1 = story.submit("u1", "root.q").wants(1000);
    Job j2 = story.submit("u2", "root.q").wants(1000);
    Job j3 = story.submit("u3", "root.q").wants(1000);
    Job j4 = story.submit("u4", "root.q").wants(1000);
    story.settle();
    assertEquals(List.of(25, 25, 25, 25), slotsOf(j1, j2, j3, j4));

    j4.wantsHost("gone", 10, false);
    j3.stopsAsking().frees(8);
    story.settle();
    assertEquals(List.of(33, 25, 17, 25), slotsOf(j1, j2, j3, j4));

    j3.frees(8);
    story.settle();
    assertEquals(List.of(33, 33, 9, 25), slotsOf(j1, j2, j3, j4));

    j3.frees(9);
    story.settle();
    assertEquals(List.of(42, 33, 0, 25), slotsOf(j1, j2, j3, j4));

    j4.stopsAsking().frees(8);
    story.settle();
    assertEquals(List.of(50, 33, 0, 17), slotsOf(j1, j2, j3, j4));

    j4.frees(17);
    story.settle();
    assertEquals(List.of(50, 50, 0, 0), slotsOf(j1, j2, j3, j4));
  }

  @Test
  public void twoWhoRemainSplitTheQueueEvenly() {
    Story story = atTwentyFivePercent(13, 16);
    List<Job> jobs =
        List.of("a", "b", "c", "d").stream()
            .map(user -> story.submit(user, "root.q").wants(1000))
            .toList();
    story.settle();
    jobs.get(2).finishes();
    jobs.get(3).finishes();
    story.settle();
    assertEquals(List.of(104, 104), slotsOf(jobs.get(0), jobs.get(1)));
  }

  @Test
  public void oneWhoWaitsForADeadHostIdlesNothing() {
    Story story = atTwentyFivePercent(10, 10);
    Job stuck = story.submit("ana", "root.q").wantsHost("gone", 1, false);
    Job busy = story.submit("bo", "root.q").wants(1000);
    story.settle();
    assertEquals(List.of(0, 100), slotsOf(stuck, busy));
  }

  @Test
  public void oneWhoOnlyHoldsContainersDoesNotNarrowTheShare() {
    Story story = atTwentyFivePercent(10, 10);
    Job holder = story.submit("ana", "root.q").wants(60);
    story.settle();
    Job first = story.submit("bo", "root.q").wants(1000);
    Job second = story.submit("cy", "root.q").wants(1000);
    story.settle();
    assertEquals(List.of(60, 25, 15), slotsOf(holder, first, second));
  }

  @Test
  public void factorOfOneStopsAtTheGuarantee() {
    Story story =
        new Story(root(queue("q", 20).userLimitFactor(1), queue("rest", 80))).nodes(10, 10);
    Job job = story.submit("ana", "root.q").wants(1000);
    story.settle();
    assertEquals(20, job.held());
    assertEquals(0, job.headroom());
  }

  @Test
  public void masterLargerThanItsQueueStillGetsOneTask() {
    Story story = new Story(root(queue("q", 25).userLimitFactor(1), queue("rest", 75))).nodes(1, 8);
    Job job = story.submitWithMaster("ana", "root.q", 3);
    story.settle();
    job.wants(5);
    assertEquals(1, job.headroom());
    story.settle();
    assertEquals(4, job.held());
    assertEquals(0, job.headroom());
  }

  @Test
  public void usersWhoWaitOnTheMasterLimitDoNotNarrowTheShare() {
    Story story = atTwentyFivePercent(2, 10);
    List<Job> jobs =
        List.of("a", "b", "c", "d").stream()
            .map(user -> story.submitWithMaster(user, "root.q", 1))
            .toList();
    story.settle();
    jobs.get(0).wants(20);
    jobs.get(1).wants(20);
    story.settle();
    assertEquals(List.of(10, 10, 0, 0), slotsOf(jobs.toArray(Job[]::new)));
  }

  @Test
  public void weightsDivideTheQueue() {
    Story story =
        new Story(root(queue("q", 100).minimumUserLimitPercent(10).weight("bo", 3))).nodes(10, 10);
    Job ana = story.submit("ana", "root.q").wants(1000);
    Job bo = story.submit("bo", "root.q").wants(1000);
    story.settle();
    assertEquals(List.of(25, 75), slotsOf(ana, bo));
  }
}
