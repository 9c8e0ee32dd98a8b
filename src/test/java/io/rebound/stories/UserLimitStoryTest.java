package io.rebound.stories;

import static org.junit.Assert.assertEquals;

import io.rebound.testing.MiniCluster;
import io.rebound.testing.mini.SleepingJob;
import io.rebound.testing.mini.Wait;
import java.util.ArrayList;
import java.util.List;
import org.junit.After;
import org.junit.Before;
import org.junit.Test;

/** HADOOP-4658's case, on 100 slots with minimum-user-limit-percent 25, in real containers. */
public class UserLimitStoryTest {
  private final List<SleepingJob> jobs = new ArrayList<>();
  private MiniCluster cluster;

  @Before
  public void start() throws Exception {
    cluster = new MiniCluster("user-limit");
    cluster
        .queues()
        .queue("root.shared", 100)
        .set("root.shared.minimum-user-limit-percent", 25)
        .set("maximum-am-resource-percent", 1);
    cluster.start(2, 50);
  }

  @After
  public void stop() throws Exception {
    cluster.close();
  }

  @Test
  public void theShareWidensAsJobsStopAskingAndNoSlotIdles() throws Exception {
    // The room comes once all four are asking, or the first to arrive would take it all.
    cluster.resizeNodes(1);
    for (String user : List.of("u1", "u2", "u3", "u4")) {
      jobs.add(cluster.client().submit(user, "shared").ask(200));
    }
    cluster.resizeNodes(50);
    SleepingJob j3 = jobs.get(2);
    SleepingJob j4 = jobs.get(3);
    expect(25, 25, 25, 25);

    j4.waitForHostThatIsGone();
    j3.stopAsking().free(8);
    expect(33, 25, 17, 25);

    j3.free(8);
    expect(33, 33, 9, 25);

    j3.free(9);
    expect(42, 33, 0, 25);

    j4.stopAsking().free(8);
    expect(50, 33, 0, 17);

    j4.free(17);
    expect(50, 50, 0, 0);
  }

  /** Each row fills the cluster, so none is a state that the scheduler only passes through. */
  private void expect(Integer... slots) throws Exception {
    List<Integer> row = List.of(slots);
    Wait.untilEquals("processes", row, () -> jobs.stream().map(cluster::running).toList());
    for (int i = 0; i < jobs.size(); i++) {
      assertEquals((int) row.get(i), cluster.client().containers(jobs.get(i)));
    }
    cluster.awaitAgreement();
  }
}
